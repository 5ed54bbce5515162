#include "timeline/layout/overlay.h"

#include "analysis/window/sweep.h"
#include "archive/cursor.h"
#include "archive/order.h"
#include "archive/store.h"

enum {
	MARK_SIZE = 8,
	MOST_MARKS = 2000,
	AFFORDABLE_ROWS = 2000000,
};

struct marker {
	const struct weft_view *view;
	const struct weft_palette *palette;
	struct weft_overlay *marks;
	uint32_t *cells; /* of the plot, each the size of a mark: the index of its mark, plus 1 */
	uint32_t across;
	uint32_t location; /* at hand */
};

static const struct weft_state *state_of(const struct marker *marker, uint32_t region)
{
	return &marker->palette->states[marker->palette->of_region[region]];
}

static int64_t events_cost(const struct weft_view *view, uint32_t location, int64_t from,
			   int64_t to)
{
	const struct weft_row *row = weft_view_row(view, location);

	if (!row || row->top < row->clip || !weft_row_is_visible(view->rows, row))
		return 0;
	return weft_cursor_cost(view->archive, WEFT_EVENTS, location, from, to);
}

/* The first in a cell takes it, unless a later one is sought. */
static void offer(struct marker *marker, const struct weft_event *event, int64_t number)
{
	const struct weft_view *view = marker->view;
	GArray *shown = marker->marks->shown;
	struct weft_mark mark = {weft_view_x(view, event->time),
				 view->rows->of_lane[view->lanes->of_location[marker->location]],
				 view->archive->places[event->place].region,
				 {event->time, WEFT_ITEM_EVENT, marker->location, number}};
	uint32_t *cell = &marker->cells[(size_t)(view->rows->items[mark.row].top / MARK_SIZE) *
						marker->across +
					(size_t)(mark.x / MARK_SIZE)];

	if (state_of(marker, mark.region)->hidden)
		return;
	if (!*cell)
		*cell = g_array_append_val(shown, mark)->len;
	else if (state_of(marker, mark.region)->sought &&
		 !state_of(marker, g_array_index(shown, struct weft_mark, *cell - 1).region)
			  ->sought)
		g_array_index(shown, struct weft_mark, *cell - 1) = mark;
}

/* Counts and offers the events from `from` to `to`, or the first `limit` of them. */
static bool read_events(struct marker *marker, int64_t from, int64_t to, int64_t limit,
			GError **error)
{
	struct weft_cursor *cursor =
		weft_cursor_open(marker->view->archive, WEFT_EVENTS, marker->location, from, to);

	for (const struct weft_event *event; limit-- && (event = weft_cursor_next(cursor));) {
		marker->marks->total++;
		offer(marker, event, weft_cursor_number(cursor));
	}
	return weft_cursor_close(cursor, error);
}

/* Takes the first event of each of as many stretches as `budget` rows pay for. */
static bool sample_events(struct marker *marker, int64_t budget, GError **error)
{
	const struct weft_view *view = marker->view;
	int64_t cost = events_cost(view, marker->location, view->from, view->to);
	int64_t length = view->to - view->from;
	int64_t block = 1;

	/* A look at one moment costs a block, if the moment lies in one. */
	for (int i = 0; i <= 8; i++) {
		int64_t time = view->from + length / 8 * i;

		block = MAX(block, events_cost(view, marker->location, time, time));
	}

	int64_t stretches = CLAMP(budget / block, 1, view->columns / MARK_SIZE + 1);
	int64_t step = length / stretches + 1;
	int64_t total = marker->marks->total + cost;

	for (int64_t from = view->from; from <= view->to; from += step)
		if (!read_events(marker, from, MIN(from + step - 1, view->to), 1, error))
			return false;
	marker->marks->total = total;
	marker->marks->estimated = true;
	return true;
}

static void offer_match(void *marker, const struct weft_match *match)
{
	offer(marker, match->row, match->number);
}

/* A sample misses a rare event, which is just what a user seeks, or hides the others for. */
static bool find_singled_out(struct marker *marker, GError **error)
{
	const struct weft_view *view = marker->view;
	const struct weft_archive *archive = view->archive;
	g_autofree uint32_t *groups = g_new(uint32_t, archive->counts[WEFT_LOCATIONS]);
	g_autofree bool *places = g_new(bool, archive->counts[WEFT_PLACES]);
	struct weft_scope scope = {archive, view->from, view->to, groups, 1, NULL};
	struct weft_sweep sweep = weft_sweep_all(&scope, WEFT_EVENTS);
	bool all = true;

	for (uint32_t i = 0; i < archive->counts[WEFT_PLACES]; i++) {
		const struct weft_state *state = state_of(marker, archive->places[i].region);

		places[i] = marker->palette->seeking ? state->sought : !state->hidden;
		all &= places[i];
	}
	if (all)
		return true;
	for (uint32_t i = 0; i < archive->counts[WEFT_LOCATIONS]; i++)
		groups[i] = events_cost(view, i, view->from, view->to) ? 0 : WEFT_NONE;
	sweep.places = places;

	g_autoptr(GArray) leads = weft_sweep_find_leads(&sweep, error);
	int64_t cost = 0;

	for (guint i = 0; leads && i < leads->len; i++)
		cost += g_array_index(leads, struct weft_lead, i).block.rows;
	for (guint i = 0; leads && i < leads->len; i += cost / AFFORDABLE_ROWS + 1) {
		const struct weft_block *block = &g_array_index(leads, struct weft_lead, i).block;
		g_autofree void *rows = weft_store_fetch(archive->store, block, error);

		if (!rows)
			return false;
		marker->location = block->owner;
		weft_sweep_scan(&sweep, block, rows, offer_match, marker);
	}
	return leads != NULL;
}

/* Those that are sought, and then by lot: every nth would fall in step with the program. */
static int by_claim(const void *first, const void *second, void *marker)
{
	const struct weft_mark *a = first, *b = second;

	return weft_then(WEFT_ORDER(state_of(marker, b->region)->sought,
				    state_of(marker, a->region)->sought),
			 WEFT_ORDER(weft_item_lot(a->item), weft_item_lot(b->item)));
}

bool weft_marks_lay_out(const struct weft_view *view, const struct weft_palette *palette,
			struct weft_overlay *marks, GError **error)
{
	uint32_t locations = view->archive->counts[WEFT_LOCATIONS],
		 across = view->columns / MARK_SIZE + 1;
	g_autofree uint32_t *cells =
		g_new0(uint32_t, (size_t)across * (view->rows->height / MARK_SIZE + 1));
	struct marker marker = {view, palette, marks, cells, across, 0};
	int64_t with_events = 0;

	*marks =
		(struct weft_overlay){.shown = g_array_new(FALSE, FALSE, sizeof(struct weft_mark))};
	for (uint32_t i = 0; view->archive->overview->events > 0 && i < locations; i++)
		with_events += events_cost(view, i, view->from, view->to) > 0;

	int64_t budget = AFFORDABLE_ROWS / MAX(with_events, 1);

	for (; with_events > 0 && marker.location < locations; marker.location++) {
		int64_t cost = events_cost(view, marker.location, view->from, view->to);

		if (cost > 0 &&
		    !(cost <= budget ? read_events(&marker, view->from, view->to, INT64_MAX, error)
				     : sample_events(&marker, budget, error)))
			return false;
	}
	if (marks->estimated && !find_singled_out(&marker, error))
		return false;
	if (marks->shown->len > MOST_MARKS) {
		g_array_sort_with_data(marks->shown, by_claim, &marker);
		g_array_set_size(marks->shown, MOST_MARKS);
	}
	return true;
}
