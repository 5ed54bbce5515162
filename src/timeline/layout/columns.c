#include "timeline/layout/columns.h"

#include "archive/cursor.h"
#include "archive/parallel.h"
#include "archive/pyramid.h"
#include "archive/pyramid_reader.h"

#include <math.h>

G_STATIC_ASSERT((int)WEFT_MOST_TIERS <= (int)WEFT_PYRAMID_DEPTHS);

/* Less of a column than this is what rounding leaves over, and not time. */
#define ROUNDING (WEFT_MIX_ONE >> 24)

enum {
	LEAST_LANES_PER_CORE = 2
};

struct gathering {
	const struct weft_view *view;
	const struct weft_palette *palette;
	uint32_t first, lanes, tiers;
	struct weft_mix *mixes; /* these two have one item, or one for each tier */
	struct weft_columns *columns;
	struct weft_mix life; /* how many lanes were there */
	int64_t last_end;
};

static void init_mix(struct weft_mix *mix, const struct weft_view *view, const uint32_t *states)
{
	weft_mix_init(mix, view->from, view->to, view->columns, states);
}

static void note_unfinished(const struct weft_palette *palette, struct weft_columns *columns,
			    uint32_t state)
{
	if (state == WEFT_NONE)
		return;
	columns->disagree |= columns->unfinished != WEFT_NONE && columns->unfinished != state;
	if (columns->unfinished == WEFT_NONE ||
	    palette->states[state].run_ns < palette->states[columns->unfinished].run_ns)
		columns->unfinished = state;
}

/* Notes the spans that were open when a track stopped, and if there were any moves `end` there. */
static bool gather_unfinished(struct gathering *gathering, uint32_t track, int64_t *end,
			      GError **error)
{
	const struct weft_archive *archive = gathering->view->archive;
	int64_t stop = archive->tracks[track].end;
	uint32_t innermost = WEFT_NONE;

	if (archive->overview->complete || stop >= gathering->view->to)
		return true;

	struct weft_cursor *cursor = weft_cursor_open(archive, WEFT_SPANS, track, stop, stop);

	for (const struct weft_span *span; (span = weft_cursor_next(cursor));) {
		if (!(span->flags & WEFT_SPAN_UNFINISHED))
			continue;
		*end = stop;
		innermost = gathering->palette->of_region[archive->places[span->place].region];
		if (span->depth < gathering->tiers)
			gathering->columns[span->depth].unfinished = innermost;
	}
	if (!gathering->tiers)
		note_unfinished(gathering->palette, gathering->columns, innermost);
	return weft_cursor_close(cursor, error);
}

/* Finds the times of which a location, or one above it, has no record. */
static bool find_gaps(const struct weft_view *view, uint32_t location, GArray *gaps, GError **error)
{
	for (; location != WEFT_NONE; location = view->archive->locations[location].parent) {
		struct weft_cursor *cursor =
			weft_cursor_open(view->archive, WEFT_GAPS, location, view->from, view->to);

		for (const struct weft_gap *gap; (gap = weft_cursor_next(cursor));)
			g_array_append_vals(gaps, gap, 1);
		if (!weft_cursor_close(cursor, error))
			return false;
	}
	return true;
}

/* A span that runs through a gap keeps its time, as it does in a profile. */
static void add_gap(struct weft_mix *mix, uint32_t state, int64_t left, int64_t right,
		    int64_t *busy)
{
	int64_t start = 0, end = 0; /* of a stretch that is still to be added */

	for (int64_t column = left / WEFT_MIX_ONE; column * WEFT_MIX_ONE < right; column++) {
		int64_t edge = column * WEFT_MIX_ONE;
		int64_t overlap = MIN(right, edge + WEFT_MIX_ONE) - MAX(left, edge);
		int64_t amount = MIN(overlap, WEFT_MIX_ONE - busy[column]);

		if (amount <= ROUNDING)
			continue;
		if (end != edge) {
			weft_mix_add_state(mix, state, start, end);
			start = edge;
		}
		end = edge + amount;
		busy[column] += amount;
	}
	weft_mix_add_state(mix, state, start, end);
}

/* The lane lives between two positions. Its spans are read again, apart from those of other lanes.
 */
static bool gather_gaps(struct gathering *gathering, const struct weft_lane *lane, int64_t born,
			int64_t died, GError **error)
{
	const struct weft_view *view = gathering->view;
	g_autoptr(GArray) gaps = g_array_new(FALSE, FALSE, sizeof(struct weft_gap));
	struct weft_mix own;

	if (!find_gaps(view, lane->location, gaps, error))
		return false;
	if (gaps->len == 0)
		return true;
	init_mix(&own, view, NULL);

	bool ok = lane->track == WEFT_NONE || weft_pyramid_read(view->archive, lane->track, &own,
								MIN(gathering->tiers, 1), error);
	g_autofree int64_t *busy = g_new0(int64_t, view->columns);

	weft_mix_list(&own, busy);
	weft_mix_clear(&own);
	for (guint i = 0; i < gaps->len; i++) {
		const struct weft_gap *gap = &g_array_index(gaps, struct weft_gap, i);

		add_gap(gathering->mixes, gathering->palette->first_gap + gap->cause,
			MAX(weft_mix_position(gathering->mixes, gap->start), born),
			MIN(weft_mix_position(gathering->mixes, gap->end), died), busy);
	}
	return ok;
}

static bool gather_lane(struct gathering *gathering, const struct weft_lane *lane, GError **error)
{
	const struct weft_archive *archive = gathering->view->archive;
	const struct weft_location *location = &archive->locations[lane->location];
	int64_t end = location->end;

	if (lane->track != WEFT_NONE &&
	    !(weft_pyramid_read(archive, lane->track, gathering->mixes, gathering->tiers, error) &&
	      gather_unfinished(gathering, lane->track, &end, error)))
		return false;

	int64_t born = weft_mix_position(&gathering->life, location->start);
	int64_t died = weft_mix_position(&gathering->life, end);

	gathering->last_end = MAX(gathering->last_end, end);
	weft_mix_add_state(&gathering->life, 0, born, died);
	return gather_gaps(gathering, lane, born, died, error);
}

/* Sorts a mix's entries by column, and fills up each column. `alive` is NULL where no lane was. */
static void share_out(const struct weft_palette *palette, struct weft_mix *mix,
		      const int64_t *alive, struct weft_columns *columns)
{
	g_autofree int64_t *busy = g_new0(int64_t, mix->columns);
	g_autofree struct {
		uint32_t next;
		float scale;
	} *slots = g_malloc0_n(mix->columns, sizeof *slots);
	const GArray *list = weft_mix_list(mix, busy);
	const struct weft_mix_entry *entries = (const void *)list->data;
	struct weft_share *shares = g_new(struct weft_share, list->len + 2 * mix->columns);
	int64_t whole = WEFT_MIX_ONE * MAX(columns->lanes, 1), least = ROUNDING * columns->lanes;
	uint32_t used = 0, count = list->len;

	columns->first = g_new(uint32_t, mix->columns + 1);
	for (uint32_t i = 0; i < count; i++)
		slots[entries[i].column].next++;
	for (uint32_t column = 0; column < mix->columns; column++) {
		int64_t there = MAX(alive ? alive[column] : 0, busy[column]);
		int64_t outside = there - busy[column], absent = whole - there;
		/* A bin that is shared between two columns may overfill one. */
		float scale = 1 / (float)MAX(whole, busy[column]);

		columns->first[column] = used;
		used += slots[column].next;
		slots[column].next = columns->first[column];
		slots[column].scale = scale;
		shares[used] = (struct weft_share){palette->outside, (float)outside * scale};
		used += outside > least;
		shares[used] = (struct weft_share){palette->absent, (float)absent * scale};
		used += absent > least;
	}
	columns->first[mix->columns] = used;
	for (uint32_t i = 0; i < count; i++)
		shares[slots[entries[i].column].next++] = (struct weft_share){
			entries[i].state,
			(float)entries[i].amount * slots[entries[i].column].scale};
	columns->shares = shares;
}

static void begin(struct gathering *gathering)
{
	const struct weft_view *view = gathering->view;

	gathering->last_end = INT64_MIN;
	gathering->mixes = g_new(struct weft_mix, MAX(gathering->tiers, 1));
	init_mix(&gathering->life, view, NULL);
	for (uint32_t i = 0; i < MAX(gathering->tiers, 1); i++) {
		init_mix(&gathering->mixes[i], view, gathering->palette->of_region);
		gathering->columns[i] = (struct weft_columns){.count = view->columns,
							      .lanes = gathering->lanes,
							      .unfinished = WEFT_NONE,
							      .unfinished_from = INFINITY};
	}
}

static void clear(struct gathering *gathering)
{
	for (uint32_t i = 0; i < MAX(gathering->tiers, 1); i++)
		weft_mix_clear(&gathering->mixes[i]);
	weft_mix_clear(&gathering->life);
	g_free(gathering->mixes);
}

static bool gather_lanes(void *gatherings, uint32_t index, GError **error)
{
	struct gathering *gathering = (struct gathering *)gatherings + index;
	const struct weft_lane *lanes = &gathering->view->lanes->items[gathering->first];

	for (uint32_t i = 0; i < gathering->lanes; i++)
		if (!gather_lane(gathering, &lanes[i], error))
			return false;
	return true;
}

static bool gather_in_parts(struct gathering *whole, uint32_t count, GError **error)
{
	g_autofree struct gathering *parts = g_new(struct gathering, count);
	g_autofree struct weft_columns *columns = g_new(struct weft_columns, count);

	for (uint32_t i = 0, done = 0; i < count; done += parts[i++].lanes) {
		parts[i] = (struct gathering){.view = whole->view,
					      .palette = whole->palette,
					      .first = whole->first + done,
					      .lanes = (whole->lanes - done) / (count - i),
					      .columns = &columns[i]};
		begin(&parts[i]);
	}

	bool ok = weft_parallel_for(count, gather_lanes, parts, error);

	for (uint32_t i = 0; i < count; i++) {
		weft_mix_merge(whole->mixes, parts[i].mixes);
		weft_mix_merge(&whole->life, &parts[i].life);
		note_unfinished(whole->palette, whole->columns, columns[i].unfinished);
		whole->columns->disagree |= columns[i].disagree;
		whole->last_end = MAX(whole->last_end, parts[i].last_end);
		clear(&parts[i]);
	}
	return ok;
}

/* Callers read rows side by side, so a row gets the share of the cores that it has of the lanes. */
static uint32_t count_parts(const struct gathering *gathering)
{
	uint64_t most = gathering->lanes / LEAST_LANES_PER_CORE;

	if (most < 2 || gathering->tiers)
		return 1;
	return MIN(most,
		   (uint64_t)weft_core_count() * gathering->lanes / gathering->view->lanes->count);
}

static bool read_row(const struct weft_view *view, const struct weft_palette *palette,
		     const struct weft_row *row, uint32_t tiers, struct weft_columns *columns,
		     GError **error)
{
	struct gathering gathering = {view, palette, row->first, row->lanes, tiers,
				      NULL, columns, {0},        0};
	uint32_t parts = count_parts(&gathering);
	g_autofree int64_t *alive = g_new0(int64_t, view->columns);

	begin(&gathering);

	bool ok = parts > 1 ? gather_in_parts(&gathering, parts, error)
			    : gather_lanes(&gathering, 0, error);

	weft_mix_list(&gathering.life, alive);
	for (uint32_t i = 0; ok && i < MAX(tiers, 1); i++) {
		share_out(palette, &gathering.mixes[i], i == 0 ? alive : NULL, &columns[i]);
		if (gathering.last_end >= view->to)
			columns[i].unfinished = WEFT_NONE;
		if (columns[i].unfinished != WEFT_NONE)
			columns[i].unfinished_from = MAX(weft_view_x(view, gathering.last_end), 0);
	}
	clear(&gathering);
	return ok;
}

bool weft_columns_read(const struct weft_view *view, const struct weft_palette *palette,
		       const struct weft_row *row, struct weft_columns *columns, GError **error)
{
	return read_row(view, palette, row, 0, columns, error);
}

bool weft_columns_read_tiers(const struct weft_view *view, const struct weft_palette *palette,
			     const struct weft_row *row, struct weft_columns *tiers, GError **error)
{
	return read_row(view, palette, row, row->tiers, tiers, error);
}

int64_t weft_columns_cost(const struct weft_view *view, const struct weft_row *row)
{
	int64_t cost = 0;

	for (uint32_t i = 0; i < row->lanes; i++) {
		uint32_t track = view->lanes->items[row->first + i].track;

		if (track != WEFT_NONE)
			cost += weft_pyramid_cost(view->archive, track, view->from, view->to,
						  view->columns, row->tiers);
	}
	return cost;
}

void weft_columns_clear(struct weft_columns *columns)
{
	g_clear_pointer(&columns->shares, g_free);
	g_clear_pointer(&columns->first, g_free);
}
