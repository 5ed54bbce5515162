/* The shapes of one line of states: its boxes, seams, hatching and labels. */
#pragma once

#include "timeline/figure/plot.h"

/* A row in sight, or one of its tiers. */
struct weft_line {
	const struct weft_row *row;
	uint32_t tier;
	struct weft_band band, seen;
	GArray *seams; /* of its row, if that is tall enough */
	GArray *cells; /* for vectors, unless it is thin; only the wide ones once there are too many
			*/
	GArray *stretches; /* for labels; NULL in a thin row */
	struct weft_cell unfinished;
	bool disagree; /* its lanes, on what is unfinished */
};

void weft_line_draw(struct weft_plot *plot, const struct weft_line *line, bool has_raster,
		    const struct weft_layers *layers);
