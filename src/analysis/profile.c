#include "analysis/profile.h"

#include "analysis/census.h"
#include "analysis/window/totals.h"
#include "archive/cursor.h"
#include "archive/order.h"

struct merger {
	const struct weft_archive *archive;
	struct weft_names *names;
};

struct profiler {
	struct merger merger;
	bool by_location;
	GArray *rows;

	/* The tracks of the group at hand, added up. */
	struct weft_tally *tally;
	double lifetime;
};

/* Orders totals so that those of one row are equal. A source line that was compiled to several
 * calls is one row, unless they may lie inside each other, where their times would count twice. */
static int compare_totals(gconstpointer first, gconstpointer second, gpointer context)
{
	const struct merger *merger = context;
	const struct weft_total *a = first;
	const struct weft_total *b = second;
	const struct weft_place *place_a = &merger->archive->places[a->place];
	const struct weft_place *place_b = &merger->archive->places[b->place];

	if (place_a->region != place_b->region || !merger->names)
		return WEFT_ORDER(place_a->region, place_b->region);

	int order = g_strcmp0(weft_names_site(merger->names, place_a->site),
			      weft_names_site(merger->names, place_b->site));
	uint32_t apart_a = a->inclusive == a->region_inclusive ? WEFT_NONE : a->place;
	uint32_t apart_b = b->inclusive == b->region_inclusive ? WEFT_NONE : b->place;

	return order ? order : WEFT_ORDER(apart_a, apart_b);
}

void weft_profile_merge(const struct weft_archive *archive, struct weft_names *names,
			GArray *totals, GArray *rows, uint32_t *row_of_place)
{
	struct merger merger = {archive, names};

	g_array_sort_with_data(totals, compare_totals, &merger);
	for (guint i = 0; i < totals->len; i++) {
		const struct weft_total *total = &g_array_index(totals, struct weft_total, i);
		const struct weft_place *place = &archive->places[total->place];
		struct weft_profile_row fresh = {.region = place->region,
						 .site = names ? place->site : WEFT_NONE};

		if (i == 0 || compare_totals(total - 1, total, &merger) != 0)
			g_array_append_val(rows, fresh);

		struct weft_profile_row *row =
			&g_array_index(rows, struct weft_profile_row, rows->len - 1);

		row->calls += total->calls;
		row->inclusive += names ? total->inclusive : total->region_inclusive;
		row->exclusive += total->exclusive;
		if (row_of_place)
			row_of_place[total->place] = rows->len - 1;
	}
}

static void close_group(struct profiler *profiler, uint32_t location)
{
	g_autoptr(GArray) totals = weft_tally_take(profiler->tally);
	GArray *rows = profiler->rows;
	guint first = rows->len;

	weft_profile_merge(profiler->merger.archive, profiler->merger.names, totals, rows, NULL);
	for (guint i = first; i < rows->len; i++) {
		g_array_index(rows, struct weft_profile_row, i).location = location;
		g_array_index(rows, struct weft_profile_row, i).lifetime = profiler->lifetime;
	}
	profiler->lifetime = 0;
}

static void add_track(void *context, const struct weft_track_totals *track)
{
	struct profiler *profiler = context;

	for (guint i = 0; i < track->totals->len; i++)
		weft_tally_add_total(profiler->tally,
				     &g_array_index(track->totals, struct weft_total, i));
	profiler->lifetime += (double)track->life;
	if (track->ends_group)
		close_group(profiler, profiler->by_location ? track->group : WEFT_NONE);
}

static bool add_tracks(struct profiler *profiler, enum weft_grouping grouping,
		       const struct weft_selection *selection, GError **error)
{
	const struct weft_archive *archive = profiler->merger.archive;
	uint32_t count = archive->counts[WEFT_LOCATIONS];
	g_autofree uint32_t *groups = g_new(uint32_t, count);
	struct weft_scope scope = {archive, selection->from, selection->to, groups, count, NULL};

	for (uint32_t i = 0; i < count; i++)
		groups[i] = !weft_selection_has(selection, archive, i) ? WEFT_NONE
			    : grouping == WEFT_BY_THREAD               ? i
			    : grouping == WEFT_BY_RANK ? weft_location_process(archive, i)
						       : 0;
	return weft_track_totals_read(&scope, add_track, profiler, error);
}

static void add_run(struct profiler *profiler)
{
	const struct weft_archive *archive = profiler->merger.archive;

	for (uint32_t i = 0; i < archive->counts[WEFT_RUN_TOTALS]; i++)
		weft_tally_add_total(profiler->tally, &archive->run_totals[i]);
	profiler->lifetime = weft_census_take(archive).track_ns;
	close_group(profiler, WEFT_NONE);
}

static int compare_rows(gconstpointer first, gconstpointer second)
{
	const struct weft_profile_row *a = first;
	const struct weft_profile_row *b = second;

	return a->location != b->location ? WEFT_ORDER(a->location, b->location)
					  : WEFT_ORDER(b->exclusive, a->exclusive);
}

GArray *weft_profile_make(const struct weft_archive *archive, struct weft_names *names,
			  enum weft_grouping grouping, const struct weft_selection *selection,
			  GError **error)
{
	static const struct weft_selection all = {WEFT_EARLIEST, WEFT_LATEST, NULL};
	g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(struct weft_profile_row));
	struct profiler profiler = {.merger = {archive, grouping == WEFT_BY_SITE ? names : NULL},
				    .by_location =
					    grouping == WEFT_BY_RANK || grouping == WEFT_BY_THREAD,
				    .rows = rows,
				    .tally = weft_tally_for(archive)};
	bool whole = true;

	selection = selection ? selection : &all;
	if (!profiler.by_location && !selection->ranks && selection->from == all.from &&
	    selection->to == all.to)
		add_run(&profiler);
	else
		whole = add_tracks(&profiler, grouping, selection, error);
	weft_tally_free(profiler.tally);
	g_array_sort(rows, compare_rows);
	return whole ? g_steal_pointer(&rows) : NULL;
}
