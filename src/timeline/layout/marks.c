#include "timeline/layout/overlay.h"

#include "archive/cursor.h"

enum {
	MARK_WIDTH = 8,
	MOST_MARKS = 2000,
	AFFORDABLE_ROWS = 2000000,
};

static int64_t events_cost(const struct weft_view *view, uint32_t location, int64_t from,
			   int64_t to)
{
	const struct weft_row *row = weft_view_row(view, location);

	if (!row || !weft_row_is_visible(view->rows, row))
		return 0;
	return weft_cursor_cost(view->archive, WEFT_EVENTS, location, from, to);
}

/* Counts the events from `from` to `to`, or the first `limit` of them, and keeps those that have
 * room beside each other. */
static bool read_events(const struct weft_view *view, uint32_t location, int64_t from, int64_t to,
			int64_t limit, struct weft_overlay *marks, GError **error)
{
	struct weft_cursor *cursor =
		weft_cursor_open(view->archive, WEFT_EVENTS, location, from, to);
	double free_from = 0;

	for (const struct weft_event *event; limit-- && (event = weft_cursor_next(cursor));) {
		struct weft_mark mark = {
			weft_view_x(view, event->time),
			view->rows->of_lane[view->lanes->of_location[location]],
			view->archive->places[event->place].region,
			{event->time, WEFT_ITEM_EVENT, location, weft_cursor_number(cursor)}};

		marks->total++;
		if (mark.x >= free_from) {
			g_array_append_val(marks->shown, mark);
			free_from = mark.x + MARK_WIDTH;
		}
	}
	return weft_cursor_close(cursor, error);
}

/* Takes the first event of each of as many stretches as `budget` rows pay for. */
static bool sample_events(const struct weft_view *view, uint32_t location, int64_t budget,
			  struct weft_overlay *marks, GError **error)
{
	int64_t cost = events_cost(view, location, view->from, view->to);
	int64_t length = view->to - view->from;
	int64_t block = 1;

	/* A look at one moment costs a block, if the moment lies in one. */
	for (int i = 0; i <= 8; i++) {
		int64_t time = view->from + length / 8 * i;

		block = MAX(block, events_cost(view, location, time, time));
	}

	int64_t stretches = CLAMP(budget / block, 1, view->columns / MARK_WIDTH + 1);
	int64_t step = length / stretches + 1;
	int64_t total = marks->total + cost;

	for (int64_t from = view->from; from <= view->to; from += step)
		if (!read_events(view, location, from, MIN(from + step - 1, view->to), 1, marks,
				 error))
			return false;
	marks->total = total;
	marks->estimated = true;
	return true;
}

static void keep_evenly(GArray *shown)
{
	if (shown->len <= MOST_MARKS)
		return;
	for (uint64_t i = 0; i < MOST_MARKS; i++)
		g_array_index(shown, struct weft_mark, i) =
			g_array_index(shown, struct weft_mark, i * shown->len / MOST_MARKS);
	g_array_set_size(shown, MOST_MARKS);
}

bool weft_marks_lay_out(const struct weft_view *view, struct weft_overlay *marks, GError **error)
{
	uint32_t locations = view->archive->counts[WEFT_LOCATIONS];
	int64_t with_events = 0;

	*marks =
		(struct weft_overlay){.shown = g_array_new(FALSE, FALSE, sizeof(struct weft_mark))};
	for (uint32_t i = 0; i < locations; i++)
		with_events += events_cost(view, i, view->from, view->to) > 0;

	int64_t budget = AFFORDABLE_ROWS / MAX(with_events, 1);

	for (uint32_t i = 0; i < locations; i++) {
		int64_t cost = events_cost(view, i, view->from, view->to);

		if (!cost)
			continue;
		if (cost <= budget
			    ? !read_events(view, i, view->from, view->to, INT64_MAX, marks, error)
			    : !sample_events(view, i, budget, marks, error))
			return false;
	}
	keep_evenly(marks->shown);
	return true;
}
