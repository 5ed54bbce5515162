#include "archive/tally.h"

#include "archive/order.h"

struct sum {
	struct weft_total total;
	int64_t covered; /* a span that ends by then lies inside one already counted */
};

struct weft_tally {
	const struct weft_place *places;
	struct sum *sums;        /* by place */
	int64_t *region_covered; /* by region */
	GArray *used;            /* places */
	GArray *open;            /* places, by depth */
};

struct weft_tally *weft_tally_new(const struct weft_archive *archive)
{
	struct weft_tally *tally = g_new(struct weft_tally, 1);

	tally->places = archive->places;
	tally->sums = g_new0(struct sum, archive->counts[WEFT_PLACES]);
	tally->region_covered = g_new(int64_t, archive->counts[WEFT_REGIONS]);
	for (uint32_t i = 0; i < archive->counts[WEFT_REGIONS]; i++)
		tally->region_covered[i] = INT64_MIN;
	tally->used = g_array_new(FALSE, FALSE, sizeof(uint32_t));
	tally->open = g_array_new(FALSE, FALSE, sizeof(uint32_t));
	return tally;
}

void weft_tally_free(struct weft_tally *tally)
{
	g_free(tally->sums);
	g_free(tally->region_covered);
	g_array_unref(tally->used);
	g_array_unref(tally->open);
	g_free(tally);
}

void weft_tally_add(struct weft_tally *tally, const struct weft_span *spans, uint32_t count)
{
	g_array_set_size(tally->open, MAX(tally->open->len, spans[0].depth + count));

	uint32_t *open = &g_array_index(tally->open, uint32_t, 0);

	for (const struct weft_span *span = spans; span < spans + count; span++) {
		struct sum *sum = &tally->sums[span->place];
		int64_t *region_covered = &tally->region_covered[tally->places[span->place].region];
		int64_t busy = span->end - span->start - span->idle;

		if (G_UNLIKELY(sum->total.calls == 0)) {
			g_array_append_val(tally->used, span->place);
			sum->total.place = span->place;
			sum->covered = INT64_MIN;
		}
		sum->total.calls += span->calls;
		sum->total.exclusive += busy;
		if (span->end > sum->covered) {
			sum->total.inclusive += busy;
			sum->covered = span->end;
		}
		if (span->end > *region_covered) {
			sum->total.region_inclusive += busy;
			*region_covered = span->end;
		}
		open[span->depth] = span->place;
		if (span->depth > 0)
			tally->sums[open[span->depth - 1]].total.exclusive -= busy;
	}
}

static int compare_places(const void *a, const void *b)
{
	return WEFT_ORDER(*(const uint32_t *)a, *(const uint32_t *)b);
}

GArray *weft_tally_take(struct weft_tally *tally)
{
	GArray *totals =
		g_array_sized_new(FALSE, FALSE, sizeof(struct weft_total), tally->used->len);

	g_array_sort(tally->used, compare_places);
	for (guint i = 0; i < tally->used->len; i++) {
		uint32_t place = g_array_index(tally->used, uint32_t, i);

		g_array_append_val(totals, tally->sums[place].total);
		tally->sums[place] = (struct sum){0};
		tally->region_covered[tally->places[place].region] = INT64_MIN;
	}
	g_array_set_size(tally->used, 0);
	return totals;
}
