/* The names beside the rows: a column for each level of the tree, in which a name spans the rows
 * under it. So the tree takes no height, and fits any number of rows. */
#pragma once

#include "timeline/sheet/sheet.h"

struct weft_tag {
	uint32_t node;
	uint32_t level;
	double top, bottom;
	const char *text;
	bool own;    /* it names the row itself, and reaches to the plot */
	bool sparse; /* its rows are too thin for a name each; it marks `top` */
	bool pinned;
};

enum {
	WEFT_GUTTER_LEVELS = 4 /* deeper rows have their full label */
};

/* The weft_tags in sight. */
GArray *weft_gutter_lay_out(const struct weft_sheet *sheet);

/* Among things of one height: 1 if each can have a name, else the first of 2, 5, 10, 20 and so on
 * that leaves room. */
uint32_t weft_label_step(double height);
