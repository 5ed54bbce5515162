/* Lines up the cells of a text table, a page at a time, so that a table of any length streams.
 * Columns only grow, and the headings are repeated when they do. A column is left out until it has
 * a cell that is not empty. */
#pragma once

#include <glib.h>
#include <stdbool.h>

struct weft_alignment {
	const char *heading;
	bool right;
	size_t width; /* 0 at first */
};

/* `cells` holds whole rows of `count` cells, each ended by a NUL. */
void weft_align_page(GString *out, const GString *cells, struct weft_alignment *columns,
		     size_t count);
