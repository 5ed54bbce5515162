#include "analysis/window/times.h"

#include "analysis/profile.h"
#include "analysis/window/sweep.h"
#include "analysis/window/totals.h"
#include "archive/order.h"

/* One group's exclusive time in one place. Which places share a row is known only at the end. */
struct share {
	uint32_t group, place;
	int64_t exclusive;
};

struct reader {
	const struct weft_archive *archive;
	struct weft_window_times *times;
	struct weft_tally *all;
	GArray *shares;       /* by group */
	GArray *groups;       /* those that have a track */
	uint32_t *last_parts; /* by region: the index of its latest part, plus 1 */
};

/* A row's exclusive time in the groups that it has met so far. */
struct spread {
	int64_t exclusive; /* of the group at hand */
	uint32_t group;    /* at hand, as an index into the tracked ones, plus 1 */
	bool has_range;
};

static void add_part(struct reader *reader, uint32_t group, const struct weft_total *total)
{
	GArray *parts = reader->times->parts;
	struct weft_window_part fresh = {group, reader->archive->places[total->place].region, 0};
	uint32_t *last = &reader->last_parts[fresh.region];

	if (*last == 0 || g_array_index(parts, struct weft_window_part, *last - 1).group != group)
		*last = g_array_append_val(parts, fresh)->len;
	g_array_index(parts, struct weft_window_part, *last - 1).exclusive += total->exclusive;
}

static void add_track(void *context, const struct weft_track_totals *track)
{
	struct reader *reader = context;
	int64_t *life = &reader->times->lives[track->group];

	*life = weft_plus(*life, track->life);
	for (guint i = 0; i < track->totals->len; i++) {
		const struct weft_total *total =
			&g_array_index(track->totals, struct weft_total, i);
		struct share share = {reader->groups->len, total->place, total->exclusive};

		weft_tally_add_total(reader->all, total);
		g_array_append_val(reader->shares, share);
		if (track->is_first && total->exclusive > 0)
			add_part(reader, track->group, total);
	}
	if (track->ends_group)
		g_array_append_vals(reader->groups, &track->group, 1);
}

static void note_group(struct weft_window_row *row, struct spread *spread, uint32_t group,
		       int64_t exclusive)
{
	if (!spread->has_range || exclusive < row->least) {
		row->least = exclusive;
		row->least_group = group;
	}
	if (!spread->has_range || exclusive > row->most) {
		row->most = exclusive;
		row->most_group = group;
	}
	spread->has_range = true;
}

/* Closes the row's group at hand, and those without it up to the tracked group `next`. */
static void move_to_group(const struct reader *reader, struct weft_window_row *row,
			  struct spread *spread, uint32_t next)
{
	const uint32_t *groups = (const uint32_t *)reader->groups->data;

	if (spread->group > 0)
		note_group(row, spread, groups[spread->group - 1], spread->exclusive);
	if (spread->group < next)
		note_group(row, spread, groups[spread->group], 0);
	spread->group = next + 1;
	spread->exclusive = 0;
}

static void find_spreads(const struct reader *reader, const uint32_t *row_of_place)
{
	GArray *list = reader->times->rows;
	struct weft_window_row *rows = (struct weft_window_row *)list->data;
	g_autofree struct spread *spreads = g_new0(struct spread, list->len);

	for (guint i = 0; i < reader->shares->len; i++) {
		const struct share *share = &g_array_index(reader->shares, struct share, i);
		uint32_t row = row_of_place[share->place];

		if (spreads[row].group != share->group + 1)
			move_to_group(reader, &rows[row], &spreads[row], share->group);
		spreads[row].exclusive += share->exclusive;
	}
	for (guint i = 0; i < list->len; i++)
		move_to_group(reader, &rows[i], &spreads[i], reader->groups->len);
}

static int compare_rows(const void *a, const void *b)
{
	return WEFT_ORDER(((const struct weft_window_row *)b)->exclusive,
			  ((const struct weft_window_row *)a)->exclusive);
}

static void make_rows(const struct reader *reader, struct weft_names *names)
{
	g_autoptr(GArray) totals = weft_tally_take(reader->all);
	g_autoptr(GArray) merged = g_array_new(FALSE, FALSE, sizeof(struct weft_profile_row));
	g_autofree uint32_t *row_of_place = g_new(uint32_t, reader->archive->counts[WEFT_PLACES]);

	weft_profile_merge(reader->archive, names, totals, merged, row_of_place);
	for (guint i = 0; i < merged->len; i++) {
		const struct weft_profile_row *sum =
			&g_array_index(merged, struct weft_profile_row, i);
		struct weft_window_row row = {.region = sum->region,
					      .site = sum->site,
					      .calls = sum->calls,
					      .inclusive = sum->inclusive,
					      .exclusive = sum->exclusive};

		g_array_append_val(reader->times->rows, row);
	}
	find_spreads(reader, row_of_place);
	g_array_sort(reader->times->rows, compare_rows);
}

bool weft_window_times_read(const struct weft_scope *scope, struct weft_names *names,
			    struct weft_window_times *times, GError **error)
{
	const struct weft_archive *archive = scope->archive;
	g_autoptr(GArray) shares = g_array_new(FALSE, FALSE, sizeof(struct share));
	g_autoptr(GArray) groups = g_array_new(FALSE, FALSE, sizeof(uint32_t));
	g_autofree uint32_t *last_parts = g_new0(uint32_t, archive->counts[WEFT_REGIONS]);
	struct reader reader = {archive, times,  weft_tally_for(archive),
				shares,  groups, last_parts};

	*times = (struct weft_window_times){
		.rows = g_array_new(FALSE, FALSE, sizeof(struct weft_window_row)),
		.parts = g_array_new(FALSE, FALSE, sizeof(struct weft_window_part)),
		.lives = g_new0(int64_t, scope->group_count)};

	bool sound = weft_track_totals_read(scope, add_track, &reader, error);

	if (sound)
		make_rows(&reader, names);
	times->tracked_groups = groups->len;
	weft_tally_free(reader.all);
	return sound;
}

void weft_window_times_clear(struct weft_window_times *times)
{
	g_clear_pointer(&times->rows, g_array_unref);
	g_clear_pointer(&times->parts, g_array_unref);
	g_clear_pointer(&times->lives, g_free);
}

bool weft_window_durations_count(const struct weft_scope *scope, const bool *regions,
				 int64_t counts[WEFT_BUCKETS], GError **error)
{
	const struct weft_archive *archive = scope->archive;
	struct weft_sweep sweep = weft_sweep_all(scope, WEFT_SPANS);
	g_autofree bool *places = regions ? g_new(bool, archive->counts[WEFT_PLACES]) : NULL;

	for (uint32_t i = 0; places && i < archive->counts[WEFT_PLACES]; i++)
		places[i] = regions[archive->places[i].region];
	sweep.places = places;
	return weft_sweep_count(&sweep, memset(counts, 0, WEFT_BUCKETS * sizeof *counts), error);
}
