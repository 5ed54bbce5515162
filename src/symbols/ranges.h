/* Address ranges, sorted for look-up. */
#pragma once

#include <glib.h>
#include <stdint.h>

/* The first member of each element of the arrays below. */
struct weft_address_range {
	uint64_t start;
	uint64_t end; /* exclusive */
};

/* Elements with the same start keep their order. */
void weft_address_ranges_sort(GArray *elements);

/* The last element that starts at or before `address` if it reaches that far, else NULL. */
void *weft_address_ranges_find(GArray *elements, uint64_t address);
