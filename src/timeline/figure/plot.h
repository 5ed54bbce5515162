/* The area of a figure that holds the rows, and what the figure's parts share. */
#pragma once

#include "timeline/layout/cells.h"
#include "timeline/layout/density.h"
#include "timeline/output/drawing.h"

#include <math.h>

enum {
	WEFT_INK = 0x222222,
	WEFT_FAINT_INK = WEFT_ASIDE_COLOUR,
	WEFT_PAPER = 0xffffff,
	WEFT_TEXT_SIZE = 11,
	WEFT_MARGIN = 12,
	WEFT_NOTE_HEIGHT = 13,
	WEFT_TRAFFIC_HEIGHT = 36,
	WEFT_LEAST_STACKED_HEIGHT = 6, /* in thinner rows, states are blended */
};

/* How a state shows in the plot. */
struct weft_sighting {
	double area; /* in columns times lanes */
	bool barred; /* it has most of a row for a few columns on end */
	bool marked, hatched;
};

/* What lies over the states, from the bottom up. */
struct weft_layers {
	struct weft_drawing *symbols, *labels;
};

enum weft_arrow_choice {
	WEFT_ARROWS_SAMPLED,
	WEFT_ARROWS_WHERE_FEW, /* with a band of their density above the plot */
	WEFT_ARROWS_NONE,
};

struct weft_plot {
	struct weft_drawing *drawing;
	struct weft_view view;

	const struct weft_palette *palette;
	uint32_t left, top; /* its size is that of the view */
	uint32_t page_width;
	bool scalable;
	enum weft_arrow_choice arrow_choice;
	bool without_marks;

	/* What drawing it finds out, for the legend. */
	struct weft_sighting *sightings; /* by state; NULL if there is no legend */
	struct weft_overlay arrows, marks;
};

/* The pixel lines that a row or a tier paints, from the top of the plot. */
struct weft_band {
	double top, bottom;
};

static inline struct weft_band weft_row_band(const struct weft_row *row, uint32_t tier)
{
	double gap = MIN(floor(row->height / 7), 6);

	if (row->tiers)
		return (struct weft_band){row->top + 2 + tier * WEFT_TIER_HEIGHT,
					  row->top + 1 + (tier + 1) * WEFT_TIER_HEIGHT};
	if (row->height < WEFT_LEAST_STACKED_HEIGHT)
		return (struct weft_band){row->top, row->top + row->height};

	double top = round(row->top + gap / 2);

	return (struct weft_band){top, gap ? top + floor(row->height) - gap
					   : round(row->top + row->height)};
}

static inline struct weft_band weft_band_in_sight(const struct weft_plot *plot,
						  const struct weft_row *row, struct weft_band band)
{
	return (struct weft_band){MAX(band.top, row->clip),
				  MIN(band.bottom, plot->view.rows->height)};
}

static inline int weft_symbol_corners(const struct weft_shape *symbol)
{
	return symbol->kind == WEFT_SHAPE_LINE ? 2 : 3;
}

/* plot.c. Draws the rows and all that lies over them. Clearing frees the drawing and the findings.
 */
bool weft_plot_draw(struct weft_plot *plot, GError **error);
void weft_plot_clear(struct weft_plot *plot);

/* How much room it takes above `top`. */
static inline uint32_t weft_plot_headroom(const struct weft_plot *plot)
{
	return plot->arrow_choice == WEFT_ARROWS_WHERE_FEW && plot->view.archive->overview->messages
		       ? WEFT_TRAFFIC_HEIGHT
		       : 0;
}

/* A small note at the left of the plot, from `y` down. */
void weft_plot_draw_note(const struct weft_plot *plot, struct weft_drawing *drawing, double y,
			 const char *text);

/* counters.c. Paints the rows of counters into an image of the plot. */
bool weft_plot_paint_counters(const struct weft_plot *plot, struct weft_image *image,
			      struct weft_drawing *labels, GError **error);

/* traffic.c */
void weft_plot_draw_density(const struct weft_plot *plot, const struct weft_density *density);

/* states.c. Has the symbols drawn into their layer meanwhile, since the labels keep clear of them.
 */
bool weft_plot_draw_states(struct weft_plot *plot, const struct weft_layers *layers,
			   GError **error);

/* labels.c. `unfinished` is the hatched end of the row, unless its state is WEFT_NONE. */
void weft_plot_draw_labels(const struct weft_plot *plot, struct weft_band band,
			   const GArray *stretches, const struct weft_cell *unfinished,
			   const struct weft_layers *layers);

/* symbols.c. Halos keep the symbols visible on dark states. They go under all the symbols, so that
 * none cuts another. */
bool weft_plot_draw_symbols(struct weft_plot *plot, struct weft_drawing *symbols, GError **error);
void weft_draw_halos(struct weft_drawing *drawing, const struct weft_drawing *symbols);
void weft_draw_arrow(struct weft_drawing *drawing, struct weft_point from, struct weft_point to,
		     bool has_head);
void weft_draw_mark(struct weft_drawing *drawing, struct weft_point top, uint32_t colour);

/* axes.c. The first gives the width that the row labels want. */
double weft_lanes_label_width(const struct weft_lanes *lanes);
void weft_plot_draw_row_labels(const struct weft_plot *plot);
uint32_t weft_ruler_height(const struct weft_view *view);
void weft_plot_draw_ruler(const struct weft_plot *plot);

/* legend.c. Heights are at most `limit`. The first is a guess before the plot is drawn, and the
 * second what the drawn plot needs. The third keeps within `limit` and gives the y below. */
double weft_legend_guess_height(const struct weft_plot *plot, double limit);
double weft_legend_height(const struct weft_plot *plot, double limit);
double weft_plot_draw_legend(const struct weft_plot *plot, double top, double limit);
