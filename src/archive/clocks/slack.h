/* Finds shifts of clocks that put every departure before its arrival. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* `from` may be shifted by up to `ns` more than `to`. */
struct weft_slack {
	uint32_t from, to;
	double ns;
};

/* Raises the shifts as little as the slacks demand; `reversed` reads each the other way round.
 * Slacks that contradict each other are all eased until they do not. */
void weft_shifts_raise(double *shifts, uint32_t clocks, const GArray *slacks, bool reversed);
