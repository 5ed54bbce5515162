/* Finds the code at an address through /proc/self/maps. Unlike the loader's lists, that needs no
 * lock which a signal handler or a forked child might find taken, and its paths are absolute. */
#pragma once

#include "journal/definitions.h"

#include <stdbool.h>

struct weft_mapping {
	uint64_t start;
	uint64_t end;
	/* The rest holds only where this is not NULL: for an ELF file. Valid until the next call.
	 */
	const char *path;
	struct weft_module_definition module; /* without its id */
};

/* The caller holds the lock. */
bool weft_maps_find(uint64_t address, struct weft_mapping *mapping);
