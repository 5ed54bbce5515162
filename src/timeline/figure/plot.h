/* The area of a figure that holds the rows, and what the figure's parts share. */
#pragma once

#include "timeline/layout/overlay.h"
#include "timeline/layout/palette.h"
#include "timeline/output/drawing.h"

#include <math.h>

enum {
	WEFT_INK = 0x222222,
	WEFT_FAINT_INK = WEFT_ASIDE_COLOUR,
	WEFT_PAPER = 0xffffff,
	WEFT_TEXT_SIZE = 11,
	WEFT_MARGIN = 12,
	WEFT_LEAST_STACKED_HEIGHT = 6, /* in thinner rows, states are blended */
};

struct weft_plot {
	struct weft_drawing *drawing;
	struct weft_view view;
	const struct weft_palette *palette;
	uint32_t left, top, height; /* its width is the view's columns */
	bool scalable;

	/* What drawing it finds out, for the legend. */
	double *areas; /* by state, in columns times lanes */
	bool *marked;  /* by state */
	bool *hatched; /* by state */
	struct weft_overlay arrows, marks;
};

static inline double weft_plot_row_height(const struct weft_plot *plot)
{
	return (double)plot->height / weft_view_rows(&plot->view);
}

/* The pixel lines that a row paints, from the top of the plot. */
struct weft_band {
	double top, bottom;
};

static inline struct weft_band weft_plot_band(const struct weft_plot *plot, uint32_t row)
{
	double height = weft_plot_row_height(plot);
	double gap = MIN(floor(height / 7), 6);

	if (height < WEFT_LEAST_STACKED_HEIGHT)
		return (struct weft_band){row * height, (row + 1) * height};

	double top = round(row * height + gap / 2);

	return (struct weft_band){top, gap ? top + floor(height) - gap : round((row + 1) * height)};
}

/* states.c. `labels` gets the texts, which belong on top of everything else. */
bool weft_plot_draw_states(struct weft_plot *plot, struct weft_drawing *labels, GError **error);

/* symbols.c */
bool weft_plot_draw_overlays(struct weft_plot *plot, GError **error);
void weft_draw_arrow(struct weft_drawing *drawing, struct weft_point from, struct weft_point to,
		     bool has_head);
void weft_draw_mark(struct weft_drawing *drawing, struct weft_point top, uint32_t colour);

/* axes.c. The first gives the width that the row labels want. */
double weft_lanes_label_width(const struct weft_lanes *lanes);
void weft_plot_draw_row_labels(const struct weft_plot *plot);
uint32_t weft_ruler_height(const struct weft_view *view);
void weft_plot_draw_ruler(const struct weft_plot *plot);

/* legend.c. The first gives a height that is enough before the plot is drawn; the second, which
 * keeps within that height, the y below the legend. */
double weft_legend_height(const struct weft_plot *plot, double limit);
double weft_plot_draw_legend(const struct weft_plot *plot, double top, double height);
