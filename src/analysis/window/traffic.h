/* The matched messages that were sent within a window, between locations of the scope. */
#pragma once

#include "analysis/window/scope.h"

struct weft_flow {
	uint32_t sender, receiver; /* groups */
	int64_t messages, bytes;
	int64_t ns; /* from the start of each send to the end of its receive */
};

/* Returns the weft_flows that have messages, in no set order, and counts all by size. */
GArray *weft_window_traffic_read(const struct weft_scope *scope, int64_t sizes[WEFT_BUCKETS],
				 GError **error);
