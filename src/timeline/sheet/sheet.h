/* Gives the lanes that a user wants their rows, in a plot that may scroll. */
#pragma once

#include "timeline/sheet/lineup.h"

struct weft_sheet_request {
	struct weft_wishes wishes;
	bool flame;
	/* Of each lane or fold, in pixels; below 1 they merge. 0 fits all into the plot. */
	double lane_height;
	uint32_t height; /* of the plot */
	uint32_t scroll;
	uint32_t reveal; /* a location to scroll to if it is out of sight, or WEFT_NONE */
};

/* It borrows the tree's texts. */
struct weft_sheet {
	const struct weft_tree *tree;
	struct weft_lanes lanes;
	struct weft_rows rows;
	uint32_t *nodes; /* by row: the leaf or fold that it shows, or the first of those */
	uint32_t pinned_rows, pinned_height;
	uint32_t whole_height; /* of all rows */
	uint32_t scroll;       /* as far as the request could be met */
};

/* Clear `sheet` afterwards, also on failure. */
bool weft_sheet_make(const struct weft_tree *tree, const struct weft_sheet_request *request,
		     struct weft_sheet *sheet, GError **error);
void weft_sheet_clear(struct weft_sheet *sheet);

/* The row in sight at a height in the plot, or NULL. */
const struct weft_row *weft_sheet_find(const struct weft_sheet *sheet, double y);
