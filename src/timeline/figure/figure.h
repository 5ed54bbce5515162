/* A whole timeline as a drawing: title, row labels, states, arrows, ruler and legend. */
#pragma once

#include "timeline/figure/plot.h"

enum {
	WEFT_FIGURE_LEAST_WIDTH = 320,
	WEFT_FIGURE_LEAST_HEIGHT = 200,
	WEFT_FIGURE_MOST_PIXELS = 8192, /* on each side */
};

struct weft_figure_request {
	const char *title;
	struct weft_selection selection;
	uint32_t width;
	uint32_t height; /* 0 to follow the number of rows */
	bool scalable;   /* the format keeps vectors, so states are worth drawing as such */
};

struct weft_drawing *weft_figure_draw(const struct weft_archive *archive,
				      const struct weft_figure_request *request, GError **error);

/* The same around a plot of which the caller has chosen the view, the palette and what to show. */
struct weft_drawing *weft_figure_frame(struct weft_plot plot, const char *title, GError **error);

/* Where a window from `from` ends if it is to show all the rest. */
int64_t weft_figure_end(const struct weft_overview *overview, int64_t from);
