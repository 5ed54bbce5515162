/* One row as rectangles: bars where a state lasts, stacks where states share a column. */
#pragma once

#include "timeline/layout/columns.h"

struct weft_cell {
	float left, right; /* in columns */
	float low, high;   /* from 0 at the bottom of the row to 1 at its top */
	uint32_t state;
};

/* The cells tile the row, from left to right and in a stack from the bottom up. In every column a
 * state's area is its share. Returns an array of struct weft_cell, which the caller frees. */
GArray *weft_cells_lay_out(const struct weft_columns *columns);

/* Where a label can go: the stretches, at least `width` wide, in which one state holds the middle
 * half of the row, slivers aside. Each is given as a cell of full height, in an array that the
 * caller frees. */
GArray *weft_cells_find_stretches(const GArray *cells, float width);
