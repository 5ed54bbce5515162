/* Where two wide spans of one colour meet, and would else read as one. */
#pragma once

#include "timeline/layout/cells.h"

struct weft_seam {
	float x;
	uint32_t tier; /* 0 in a row that has none */
	uint32_t state;
};

/* Adds a row's seams from left to right: none where it merges lanes, or its spans are dense. */
bool weft_seams_find(const struct weft_view *view, const struct weft_palette *palette,
		     const struct weft_row *row, GArray *seams, GError **error);

/* Divides the stretches of one tier at its seams, so that each span gets its own label. Those too
 * narrow for that share one. */
GArray *weft_seams_divide(const GArray *seams, uint32_t tier, const GArray *stretches,
			  const struct weft_palette *palette);
