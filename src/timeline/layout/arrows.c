#include "timeline/layout/overlay.h"

#include "archive/cursor.h"

#include <math.h>

#define INK_SHARE 0.03 /* of a strip's area */
#define END_INSET 0.22 /* rows between an arrow's end and the middle, where the labels are */

enum {
	STRIP_WIDTH = 40,
	HEAD_INK = 12,
	SHORTEST_ARROW = 4, /* a shorter one is a speck */
	FEW_ARROWS = 48,    /* so few are all shown, wherever they lie */
	MOST_ARROWS = 500,
	CHEAP_ROWS = 100000,
	AFFORDABLE_ROWS = 1000000,
};

struct candidate {
	uint64_t lot;
	struct weft_arrow arrow;
};

/* Looks random, so that no rank or rhythm is favoured, but is the same in every view. */
static uint64_t draw_lot(const struct weft_message *message)
{
	uint64_t lot = (uint64_t)message->receive_time + message->send.post_location;

	for (int round = 0; round < 3; round++)
		lot = ((lot ^ lot >> 31) + (uint64_t)message->send_time) * 0x9e3779b97f4a7c15U;
	return lot;
}

static int by_lot(const void *first, const void *second)
{
	const struct candidate *a = first;
	const struct candidate *b = second;

	return (a->lot > b->lot) - (a->lot < b->lot);
}

static struct weft_arrow make_arrow(const struct weft_view *view,
				    const struct weft_message *message,
				    const struct weft_row *sender, const struct weft_row *receiver)
{
	double inset = receiver > sender ? END_INSET : -END_INSET;
	double x0 = weft_view_x(view, message->send_time);
	double x1 = weft_view_x(view, message->receive_time);
	double y0 = sender->top + (0.5 + inset) * sender->height;
	double y1 = receiver->top + (0.5 - inset) * receiver->height;
	struct weft_arrow arrow = {CLAMP(x0, 0, view->columns), y0, CLAMP(x1, 0, view->columns), y1,
				   .arrives = x1 >= 0 && x1 <= view->columns};

	if (x0 != x1) {
		arrow.y0 += (arrow.x0 - x0) * (y1 - y0) / (x1 - x0);
		arrow.y1 += (arrow.x1 - x1) * (y1 - y0) / (x1 - x0);
	}
	return arrow;
}

static bool read_level(const struct weft_view *view, uint32_t level, GArray *candidates,
		       GError **error)
{
	struct weft_cursor *cursor =
		weft_cursor_open(view->archive, WEFT_MESSAGES, level, view->from, view->to);

	g_array_set_size(candidates, 0);
	for (const struct weft_message *message; (message = weft_cursor_next(cursor));) {
		const struct weft_row *sender = weft_view_row(view, message->send.post_location);
		const struct weft_row *receiver =
			weft_view_row(view, message->receive.done_location);

		if (!sender || !receiver)
			continue;

		struct candidate candidate = {draw_lot(message),
					      make_arrow(view, message, sender, receiver)};

		g_array_append_val(candidates, candidate);
	}
	return weft_cursor_close(cursor, error);
}

static int64_t level_cost(const struct weft_view *view, uint32_t level)
{
	return weft_cursor_cost(view->archive, WEFT_MESSAGES, level, view->from, view->to);
}

/* Books the arrow's ink in the strips that it crosses, unless one of them is full. */
static bool book_ink(double *strips, double capacity, const struct weft_arrow *arrow, double length)
{
	uint32_t first = (uint32_t)(MIN(arrow->x0, arrow->x1) / STRIP_WIDTH);
	uint32_t last = (uint32_t)(MAX(arrow->x0, arrow->x1) / STRIP_WIDTH);

	for (uint32_t strip = first; strip <= last; strip++)
		if (strips[strip] >= capacity)
			return false;

	for (uint32_t strip = first; strip <= last; strip++)
		strips[strip] += (HEAD_INK + length) / (last - first + 1);
	return true;
}

static void thin(const struct weft_view *view, GArray *candidates, GArray *shown)
{
	uint32_t strip_count = view->columns / STRIP_WIDTH + 1;
	double *strips = g_new0(double, strip_count);
	uint32_t *starts = g_new0(uint32_t, strip_count);
	double capacity = INK_SHARE * STRIP_WIDTH * view->rows->height;
	bool few = candidates->len <= FEW_ARROWS;
	bool crowded = candidates->len > MOST_ARROWS;

	g_array_sort(candidates, by_lot);
	for (uint32_t i = 0; i < candidates->len; i++) {
		const struct weft_arrow *arrow =
			&g_array_index(candidates, struct candidate, i).arrow;
		uint32_t *started = &starts[(uint32_t)(arrow->x0 / STRIP_WIDTH)];
		double length = hypot(arrow->x1 - arrow->x0, arrow->y1 - arrow->y0);

		if (crowded && *started >= MOST_ARROWS / strip_count)
			continue;
		if (!few && !book_ink(strips, capacity, arrow, length))
			continue;
		++*started;
		/* A speck uses up its turn, or the rare long arrows would be all that is seen. */
		if (few || length >= SHORTEST_ARROW)
			g_array_append_vals(shown, arrow, 1);
	}
	g_free(starts);
	g_free(strips);
}

static bool holds_every_message(const struct weft_view *view)
{
	const struct weft_archive *archive = view->archive;

	for (uint32_t i = 0; i < archive->counts[WEFT_LOCATIONS]; i++)
		if (view->lanes->of_location[i] == WEFT_NONE)
			return false;
	return view->from <= archive->overview->start && view->to >= archive->overview->end;
}

bool weft_arrows_lay_out(const struct weft_view *view, struct weft_overlay *arrows, GError **error)
{
	g_autoptr(GArray) candidates = g_array_new(FALSE, FALSE, sizeof(struct candidate));
	uint32_t level = 0;

	*arrows = (struct weft_overlay){
		.shown = g_array_new(FALSE, FALSE, sizeof(struct weft_arrow))};
	while (level_cost(view, level) > CHEAP_ROWS)
		level++;
	if (!read_level(view, level, candidates, error))
		return false;
	/* A few of many ranks have little of a thin sample. */
	if (level && candidates->len < MOST_ARROWS &&
	    level_cost(view, level - 1) <= AFFORDABLE_ROWS &&
	    !read_level(view, --level, candidates, error))
		return false;

	thin(view, candidates, arrows->shown);
	arrows->estimated = level && !holds_every_message(view);
	arrows->total = level && !arrows->estimated
				? view->archive->overview->messages
				: (int64_t)(candidates->len * pow(WEFT_THINNING, level));
	return true;
}
