/* Threads that receive on one channel may reach MPI in another order than their calls began. It
 * shows when a receive ends before its send began, and is mended by exchanging receives. */
#pragma once

#include "archive/end.h"

#include <stdbool.h>

struct weft_pair {
	struct weft_end send, receive;
};

/* The pairs of a channel that may still change: those whose receives ended last. Zeros are none. */
struct weft_races {
	struct weft_pair *pairs;
	uint32_t count, capacity;
};

/* Takes a pair out if there is no room for `coming`, or until none is left if that is NULL. */
bool weft_races_release(struct weft_races *races, const struct weft_pair *coming,
			struct weft_pair *released);

/* Needs room. Returns whether any receives were exchanged. */
bool weft_races_add(struct weft_races *races, const struct weft_pair *pair);
