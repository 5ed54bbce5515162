#include "analysis/profile.h"

#include "analysis/census.h"
#include "archive/cursor.h"
#include "archive/order.h"
#include "archive/tally.h"

struct profiler {
	const struct weft_archive *archive;
	struct weft_names *names;
	enum weft_grouping grouping;
	GArray *rows;

	/* The tracks of the group at hand, added up. */
	GArray *totals;
	uint32_t *slots; /* by place: its index in `totals` plus 1, or 0 */
	double lifetime;
};

struct member {
	uint32_t group; /* a location, or WEFT_NONE */
	uint32_t track;
};

static void add_total(struct profiler *profiler, const struct weft_total *total)
{
	uint32_t *slot = &profiler->slots[total->place];

	if (*slot == 0) {
		*slot = g_array_append_vals(profiler->totals, total, 1)->len;
		return;
	}

	weft_total_add(&g_array_index(profiler->totals, struct weft_total, *slot - 1), total);
}

static bool add_track(struct profiler *profiler, uint32_t track, GError **error)
{
	struct weft_cursor *cursor = weft_cursor_open(profiler->archive, WEFT_TRACK_TOTALS, track,
						      WEFT_EARLIEST, WEFT_LATEST);

	for (const struct weft_total *total; (total = weft_cursor_next(cursor));)
		add_total(profiler, total);

	return weft_cursor_close(cursor, error);
}

/* Orders totals so that those of one row are equal. A source line that was compiled to several
 * calls is one row, unless they may lie inside each other, where their times would count twice. */
static int compare_totals(gconstpointer first, gconstpointer second, gpointer context)
{
	const struct profiler *profiler = context;
	const struct weft_total *a = first;
	const struct weft_total *b = second;
	const struct weft_place *place_a = &profiler->archive->places[a->place];
	const struct weft_place *place_b = &profiler->archive->places[b->place];

	if (place_a->region != place_b->region || profiler->grouping != WEFT_BY_SITE)
		return WEFT_ORDER(place_a->region, place_b->region);

	int order = g_strcmp0(weft_names_site(profiler->names, place_a->site),
			      weft_names_site(profiler->names, place_b->site));
	uint32_t apart_a = a->inclusive == a->region_inclusive ? WEFT_NONE : a->place;
	uint32_t apart_b = b->inclusive == b->region_inclusive ? WEFT_NONE : b->place;

	return order ? order : WEFT_ORDER(apart_a, apart_b);
}

static void close_group(struct profiler *profiler, uint32_t location)
{
	bool by_site = profiler->grouping == WEFT_BY_SITE;
	GArray *rows = profiler->rows;

	g_array_sort_with_data(profiler->totals, compare_totals, profiler);
	for (guint i = 0; i < profiler->totals->len; i++) {
		const struct weft_total *total =
			&g_array_index(profiler->totals, struct weft_total, i);
		const struct weft_place *place = &profiler->archive->places[total->place];
		struct weft_profile_row fresh = {
			.region = place->region,
			.site = by_site ? place->site : WEFT_NONE,
			.location = location,
			.lifetime = profiler->lifetime,
		};

		if (i == 0 || compare_totals(total - 1, total, profiler) != 0)
			g_array_append_val(rows, fresh);

		struct weft_profile_row *row =
			&g_array_index(rows, struct weft_profile_row, rows->len - 1);

		row->calls += total->calls;
		row->inclusive += by_site ? total->inclusive : total->region_inclusive;
		row->exclusive += total->exclusive;
		profiler->slots[total->place] = 0;
	}
	g_array_set_size(profiler->totals, 0);
	profiler->lifetime = 0;
}

static int compare_members(gconstpointer first, gconstpointer second)
{
	return WEFT_ORDER(((const struct member *)first)->group,
			  ((const struct member *)second)->group);
}

static bool add_tracks(struct profiler *profiler, const struct weft_ranks *ranks, GError **error)
{
	const struct weft_archive *archive = profiler->archive;
	g_autoptr(GArray) members = g_array_new(FALSE, FALSE, sizeof(struct member));
	g_autofree int64_t *lifetimes = weft_track_lifetimes(archive);

	for (uint32_t track = 0; track < archive->counts[WEFT_TRACKS]; track++) {
		uint32_t location = archive->tracks[track].location;
		struct member member = {WEFT_NONE, track};

		if (profiler->grouping == WEFT_BY_THREAD)
			member.group = location;
		else if (profiler->grouping == WEFT_BY_RANK)
			member.group = weft_location_process(archive, location);
		if (weft_ranks_contain(ranks, archive->locations[location].rank))
			g_array_append_val(members, member);
	}
	g_array_sort(members, compare_members);
	for (guint i = 0; i < members->len; i++) {
		const struct member *member = &g_array_index(members, struct member, i);

		profiler->lifetime += (double)lifetimes[member->track];
		if (!add_track(profiler, member->track, error))
			return false;
		if (i + 1 == members->len || member[1].group != member->group)
			close_group(profiler, member->group);
	}
	return true;
}

static void add_run(struct profiler *profiler)
{
	for (uint32_t i = 0; i < profiler->archive->counts[WEFT_RUN_TOTALS]; i++)
		add_total(profiler, &profiler->archive->run_totals[i]);
	profiler->lifetime = weft_census_take(profiler->archive).track_ns;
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
			  enum weft_grouping grouping, const struct weft_ranks *ranks,
			  GError **error)
{
	g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(struct weft_profile_row));
	g_autoptr(GArray) totals = g_array_new(FALSE, FALSE, sizeof(struct weft_total));
	uint32_t *slots = g_new0(uint32_t, archive->counts[WEFT_PLACES]);
	struct profiler profiler = {archive, names, grouping, rows, totals, slots, 0};
	bool whole = true;

	if (!ranks && (grouping == WEFT_BY_REGION || grouping == WEFT_BY_SITE))
		add_run(&profiler);
	else
		whole = add_tracks(&profiler, ranks, error);
	g_free(slots);
	g_array_sort(rows, compare_rows);
	return whole ? g_steal_pointer(&rows) : NULL;
}
