/* What lies over the states: message arrows and instant marks, thinned so as not to hide them. */
#pragma once

#include "timeline/layout/view.h"

/* Cut to the window. x is in columns, and y in pixels from the top of the plot. */
struct weft_arrow {
	double x0, y0, x1, y1;
	bool arrives; /* within the window */
};

struct weft_mark {
	double x;
	uint32_t row;
	uint32_t region;
};

struct weft_overlay {
	GArray *shown; /* the caller frees it, also on failure */
	int64_t total; /* in the window and on its rows */
	bool estimated;
};

/* Messages between the view's lanes, as struct weft_arrow. Each stretch of the window gets only so
 * much ink, so a burst is thinned while a lone message stays. */
bool weft_arrows_lay_out(const struct weft_view *view, struct weft_overlay *arrows, GError **error);

/* Instant events, as struct weft_mark: the first in each stretch of a few columns. */
bool weft_marks_lay_out(const struct weft_view *view, struct weft_overlay *marks, GError **error);
