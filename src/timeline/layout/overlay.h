/* What lies over the states: message arrows and instant marks, thinned so as not to hide them. */
#pragma once

#include "analysis/window/search.h"
#include "timeline/layout/palette.h"
#include "timeline/layout/view.h"

enum {
	WEFT_STRIP_WIDTH = 40 /* arrows are rationed in strips of so many columns */
};

/* Cut to the plot. x is in columns, and y in pixels from the top of the plot. */
struct weft_arrow {
	double x0, y0, x1, y1;
	bool sent_within; /* the window */
	bool arrives;     /* within the plot */
	struct weft_item item;
};

struct weft_mark {
	double x;
	uint32_t row;
	uint32_t region;
	struct weft_item item;
};

struct weft_overlay {
	GArray *shown; /* the caller frees it, also on failure */
	int64_t total; /* in the window and on its rows */
	bool estimated;
};

static inline struct weft_item weft_message_item(const struct weft_message *message)
{
	return (struct weft_item){message->send_time, WEFT_ITEM_MESSAGE,
				  message->send.post_location, weft_message_mark(message)};
}

/* Looks random, so that no rank or rhythm is favoured, but is the same in every view. */
static inline uint64_t weft_item_lot(struct weft_item item)
{
	uint64_t lot = (uint64_t)item.number + ((uint64_t)item.owner << 32);

	for (int round = 0; round < 3; round++)
		lot = ((lot ^ lot >> 31) + (uint64_t)item.time) * 0x9e3779b97f4a7c15U;
	return lot;
}

/* False if it misses the window, or both its rows are out of sight. */
bool weft_arrow_place(const struct weft_view *view, const struct weft_message *message,
		      struct weft_arrow *arrow);

/* The pixels that it covers. */
double weft_arrow_ink(const struct weft_arrow *arrow);

/* Adds the arrows in sight among the messages of one thinning that touch `from` to `to`. */
bool weft_arrows_read(const struct weft_view *view, uint32_t level, int64_t from, int64_t to,
		      GArray *arrows, GError **error);

/* Reads those of the window into an empty array, at the finest thinning that is worth its cost. */
bool weft_arrows_sample(const struct weft_view *view, GArray *arrows, uint32_t *level,
			GError **error);

/* Messages between the view's lanes, as struct weft_arrow. Each stretch of the window gets only so
 * much ink, so a burst is thinned while a lone message stays. */
bool weft_arrows_lay_out(const struct weft_view *view, struct weft_overlay *arrows, GError **error);

/* Instant events, as struct weft_mark: one in each few pixels, and none that is hidden. */
bool weft_marks_lay_out(const struct weft_view *view, const struct weft_palette *palette,
			struct weft_overlay *marks, GError **error);
