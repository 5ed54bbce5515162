/* Finds what lies under a location without a look at all the others. */
#pragma once

#include "archive/archive.h"

/* Linked lists by index, which end in WEFT_NONE. */
struct weft_outline {
	const struct weft_archive *archive;
	uint32_t first_root;
	uint32_t *first_child, *next_sibling, *first_track; /* by location */
	uint32_t *next_track;                               /* by track */
};

struct weft_outline weft_outline_make(const struct weft_archive *archive);
void weft_outline_clear(struct weft_outline *outline);

/* The locations under one, in order of index; with `around`, also itself and those around it.
 * WEFT_NONE gives all. */
GArray *weft_outline_list(const struct weft_outline *outline, uint32_t location, bool around);
