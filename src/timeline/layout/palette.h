/* The states of a timeline and their colours. They depend on the whole trace and not on the window,
 * so all views of one trace agree. */
#pragma once

#include "archive/archive.h"

/* The regions that share a name and a colour. */
struct weft_state {
	const char *name; /* lives as long as the archive */
	uint32_t colour;
	int64_t run_ns;      /* exclusive, over the whole run */
	bool hidden, sought; /* see style.h */
};

/* States are numbered in the order in which a column stacks them. */
struct weft_palette {
	struct weft_state *states;
	uint32_t count;
	uint32_t first_gap; /* after the regions, one for each weft_gap_cause */
	uint32_t outside;   /* the last but one: within a location's life, but in no span or gap */
	uint32_t absent;    /* the last: before or after that life */
	uint32_t *of_region;
	double run_ns; /* of all states */
	bool seeking;
};

struct weft_palette *weft_palette_new(const struct weft_archive *archive);
void weft_palette_free(struct weft_palette *palette);
