#include "archive/tally.h"

#include "archive/order.h"

struct sum {
	struct weft_total total;
	int64_t covered;         /* a span that ends by then lies inside one already counted */
	int64_t *region_covered; /* NULL until a slice has used the place */
	bool used;
};

struct weft_tally {
	GArray *sums;           /* by place */
	GArray *region_covered; /* by region */
	GArray *used;           /* places */
	GPtrArray *open;        /* sums, by depth */
};

struct weft_tally *weft_tally_new(void)
{
	struct weft_tally *tally = g_new(struct weft_tally, 1);

	tally->sums = g_array_new(FALSE, TRUE, sizeof(struct sum));
	tally->region_covered = g_array_new(FALSE, FALSE, sizeof(int64_t));
	tally->used = g_array_new(FALSE, FALSE, sizeof(uint32_t));
	tally->open = g_ptr_array_new();
	return tally;
}

void weft_tally_free(struct weft_tally *tally)
{
	g_array_unref(tally->sums);
	g_array_unref(tally->region_covered);
	g_array_unref(tally->used);
	g_ptr_array_unref(tally->open);
	g_free(tally);
}

void weft_tally_grow(struct weft_tally *tally, uint32_t places, uint32_t regions)
{
	g_array_set_size(tally->sums, places);
	while (tally->region_covered->len < regions)
		g_array_append_vals(tally->region_covered, &(int64_t){INT64_MIN}, 1);
}

static struct sum *use_sum(struct weft_tally *tally, uint32_t place)
{
	struct sum *sum = &g_array_index(tally->sums, struct sum, place);

	if (!sum->used)
		g_array_append_val(tally->used, place);
	sum->used = true;
	sum->total.place = place;
	return sum;
}

static G_GNUC_NO_INLINE void begin_sum(struct weft_tally *tally, const struct weft_slice *slice,
				       const struct weft_span *span)
{
	struct sum *sum = use_sum(tally, span->place);

	sum->covered = INT64_MIN;
	sum->region_covered =
		&g_array_index(tally->region_covered, int64_t, slice->places[span->place].region);
}

static inline void add_span(struct weft_tally *tally, const struct weft_slice *slice,
			    struct sum *sums, struct sum **open, const struct weft_span *span)
{
	struct sum *sum = &sums[span->place];
	int64_t busy = span->end - span->start - span->idle;

	if (G_UNLIKELY(!sum->region_covered))
		begin_sum(tally, slice, span);
	sum->total.calls += span->calls;
	sum->total.exclusive += busy;
	if (span->end > sum->covered) {
		sum->total.inclusive += busy;
		sum->covered = span->end;
	}
	if (span->end > *sum->region_covered) {
		sum->total.region_inclusive += busy;
		*sum->region_covered = span->end;
	}
	open[span->depth] = sum;
	if (span->depth > 0)
		open[span->depth - 1]->total.exclusive -= busy;
}

void weft_tally_add(struct weft_tally *tally, const struct weft_slice *slice)
{
	uint32_t depth = slice->spans[0].depth;

	g_ptr_array_set_size(tally->open, (gint)MAX(tally->open->len, depth + slice->count));

	struct sum *sums = &g_array_index(tally->sums, struct sum, 0);
	struct sum **open = (struct sum **)tally->open->pdata;

	for (uint32_t i = 0; i < depth; i++)
		add_span(tally, slice, sums, open, &slice->ancestors[i].span);
	for (const struct weft_span *span = slice->spans, *end = span + slice->count; span < end;
	     span++)
		add_span(tally, slice, sums, open, span);
}

void weft_tally_add_total(struct weft_tally *tally, const struct weft_total *total)
{
	weft_total_add(&use_sum(tally, total->place)->total, total);
}

GArray *weft_tally_take(struct weft_tally *tally)
{
	GArray *totals =
		g_array_sized_new(FALSE, FALSE, sizeof(struct weft_total), tally->used->len);

	for (guint i = 0; i < tally->used->len; i++) {
		struct sum *sum = &g_array_index(tally->sums, struct sum,
						 g_array_index(tally->used, uint32_t, i));

		if (sum->total.calls || sum->total.inclusive || sum->total.exclusive)
			g_array_append_val(totals, sum->total);
		if (sum->region_covered)
			*sum->region_covered = INT64_MIN;
		*sum = (struct sum){0};
	}
	g_array_set_size(tally->used, 0);
	return totals;
}

GHashTable *weft_totals_new(void)
{
	return g_hash_table_new_full(NULL, NULL, NULL, g_free);
}

void weft_totals_add(GHashTable *totals, const struct weft_total *total)
{
	struct weft_total *sum = g_hash_table_lookup(totals, GUINT_TO_POINTER(total->place));

	if (sum)
		weft_total_add(sum, total);
	else
		g_hash_table_insert(totals, GUINT_TO_POINTER(total->place),
				    g_memdup2(total, sizeof *total));
}

static int compare_places(const void *a, const void *b)
{
	return WEFT_ORDER(((const struct weft_total *)a)->place,
			  ((const struct weft_total *)b)->place);
}

GArray *weft_totals_list(GHashTable *totals)
{
	GArray *list = g_array_sized_new(FALSE, FALSE, sizeof(struct weft_total),
					 g_hash_table_size(totals));
	GHashTableIter each;

	g_hash_table_iter_init(&each, totals);
	for (void *total; g_hash_table_iter_next(&each, NULL, &total);)
		g_array_append_vals(list, total, 1);
	g_array_sort(list, compare_places);
	return list;
}
