#include "timeline/layout/overlay.h"

#include "archive/cursor.h"
#include "archive/order.h"
#include "archive/scan.h"

#include <math.h>

#define INK_SHARE 0.03 /* of a strip's area */
#define END_INSET 0.22 /* rows between an arrow's end and the middle, where the labels are */

enum {

	LOW_FLAME = 8,
	HEAD_INK = 12,
	SHORTEST_ARROW = 4, /* a shorter one is a speck */
	FEW_ARROWS = 48,    /* so few are all shown, wherever they lie */
	MOST_ARROWS = 500,
	LEAST_SAMPLE = 300,
	CHEAP_ROWS = 100000,
	AFFORDABLE_ROWS = 1000000,
};

static int by_lot(const void *first, const void *second)
{
	const struct weft_arrow *a = first, *b = second;

	return WEFT_ORDER(weft_item_lot(a->item), weft_item_lot(b->item));
}

/* An end under the pinned rows must not seem to lie in one of them. */
static double end_height(const struct weft_row *row, double inset)
{
	/* In a low flame, the calls that send and receive are most often in the last tier. */
	double y = row->tiers && row->tiers <= LOW_FLAME
			   ? row->top + (row->tiers - 0.4 + inset) * WEFT_TIER_HEIGHT
			   : row->top + (0.5 + inset) * row->height;

	return y < row->clip ? y - row->clip - 1 : y;
}

/* Narrows the part of a line, from 0 to 1, to where one of its coordinates is within a size. */
static void cut(double from, double to, double size, double *first, double *last)
{
	if (from == to) {
		*last = from < 0 || from > size ? -1 : *last;
		return;
	}

	double enters = -from / (to - from), leaves = (size - from) / (to - from);

	*first = MAX(*first, MIN(enters, leaves));
	*last = MIN(*last, MAX(enters, leaves));
}

bool weft_arrow_place(const struct weft_view *view, const struct weft_message *message,
		      struct weft_arrow *arrow)
{
	const struct weft_row *sender = weft_view_row(view, message->send.post_location);
	const struct weft_row *receiver = weft_view_row(view, message->receive.done_location);

	if (!sender || !receiver ||
	    !(weft_row_is_visible(view->rows, sender) || weft_row_is_visible(view->rows, receiver)))
		return false;

	double inset = receiver > sender ? END_INSET : -END_INSET;
	double x = weft_view_x(view, message->send_time), y = end_height(sender, inset);
	double dx = weft_view_x(view, message->receive_time) - x;
	double dy = end_height(receiver, -inset) - y;
	double first = 0, last = 1;

	cut(x, x + dx, view->columns, &first, &last);
	cut(y, y + dy, view->rows->height, &first, &last);
	*arrow = (struct weft_arrow){CLAMP(x + first * dx, 0, view->columns),
				     y + first * dy,
				     CLAMP(x + last * dx, 0, view->columns),
				     y + last * dy,
				     message->send_time >= view->from &&
					     message->send_time <= view->to,
				     last == 1,
				     weft_message_item(message)};
	return first <= last;
}

double weft_arrow_ink(const struct weft_arrow *arrow)
{
	double dx = arrow->x1 - arrow->x0, dy = arrow->y1 - arrow->y0;

	return HEAD_INK + sqrt(dx * dx + dy * dy);
}

struct reading {
	const struct weft_view *view;
	GArray *arrows;
};

static void add_arrow(void *context, const void *message)
{
	const struct reading *reading = context;
	struct weft_arrow arrow;

	if (weft_arrow_place(reading->view, message, &arrow))
		g_array_append_val(reading->arrows, arrow);
}

bool weft_arrows_read(const struct weft_view *view, uint32_t level, int64_t from, int64_t to,
		      GArray *arrows, GError **error)
{
	return weft_scan(view->archive, WEFT_MESSAGES, level, from, to, add_arrow,
			 &(struct reading){view, arrows}, error);
}

static int64_t level_cost(const struct weft_view *view, uint32_t level)
{
	return weft_cursor_cost(view->archive, WEFT_MESSAGES, level, view->from, view->to);
}

bool weft_arrows_sample(const struct weft_view *view, GArray *arrows, uint32_t *level,
			GError **error)
{
	for (*level = 0; level_cost(view, *level) > CHEAP_ROWS;)
		++*level;
	if (!weft_arrows_read(view, *level, view->from, view->to, arrows, error))
		return false;
	/* A few of many ranks, or a window much shorter than a block, have little of a thin sample.
	 */
	return *level == 0 || arrows->len >= LEAST_SAMPLE ||
	       level_cost(view, *level - 1) > AFFORDABLE_ROWS ||
	       weft_arrows_read(view, --*level, view->from, view->to, g_array_set_size(arrows, 0),
				error);
}

/* Books the arrow's ink in the strips that it crosses, unless one of them is full. */
static bool book_ink(double *strips, double capacity, const struct weft_arrow *arrow)
{
	uint32_t first = (uint32_t)(MIN(arrow->x0, arrow->x1) / WEFT_STRIP_WIDTH);
	uint32_t last = (uint32_t)(MAX(arrow->x0, arrow->x1) / WEFT_STRIP_WIDTH);

	for (uint32_t strip = first; strip <= last; strip++)
		if (strips[strip] >= capacity)
			return false;

	for (uint32_t strip = first; strip <= last; strip++)
		strips[strip] += weft_arrow_ink(arrow) / (last - first + 1);
	return true;
}

static void thin(const struct weft_view *view, GArray *candidates, GArray *shown)
{
	uint32_t strip_count = view->columns / WEFT_STRIP_WIDTH + 1;
	double *strips = g_new0(double, strip_count);
	uint32_t *starts = g_new0(uint32_t, strip_count);
	double capacity = INK_SHARE * WEFT_STRIP_WIDTH * view->rows->height;
	bool few = candidates->len <= FEW_ARROWS;
	bool crowded = candidates->len > MOST_ARROWS;

	g_array_sort(candidates, by_lot);
	for (uint32_t i = 0; i < candidates->len; i++) {
		const struct weft_arrow *arrow = &g_array_index(candidates, struct weft_arrow, i);
		uint32_t *started = &starts[(uint32_t)(arrow->x0 / WEFT_STRIP_WIDTH)];

		if (crowded && *started >= MOST_ARROWS / strip_count)
			continue;
		if (!few && !book_ink(strips, capacity, arrow))
			continue;
		++*started;
		/* A speck uses up its turn, or the rare long arrows would be all that is seen. */
		if (few || weft_arrow_ink(arrow) >= HEAD_INK + SHORTEST_ARROW)
			g_array_append_vals(shown, arrow, 1);
	}
	g_free(starts);
	g_free(strips);
}

static bool holds_every_message(const struct weft_view *view)
{
	const struct weft_archive *archive = view->archive;

	for (uint32_t i = 0; i < archive->counts[WEFT_LOCATIONS]; i++)
		if (!weft_view_row(view, i) ||
		    !weft_row_is_visible(view->rows, weft_view_row(view, i)))
			return false;
	return view->from <= archive->overview->start && view->to >= archive->overview->end;
}

bool weft_arrows_lay_out(const struct weft_view *view, struct weft_overlay *arrows, GError **error)
{
	g_autoptr(GArray) candidates = g_array_new(FALSE, FALSE, sizeof(struct weft_arrow));
	uint32_t level;

	*arrows = (struct weft_overlay){
		.shown = g_array_new(FALSE, FALSE, sizeof(struct weft_arrow))};
	if (!weft_arrows_sample(view, candidates, &level, error))
		return false;
	thin(view, candidates, arrows->shown);
	arrows->estimated = level && !holds_every_message(view);
	arrows->total = level && !arrows->estimated
				? view->archive->overview->messages
				: (int64_t)(candidates->len * pow(WEFT_THINNING, level));
	return true;
}
