/* What a launcher has told this process about the job that it belongs to. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct weft_launch {
	/* The same on every rank of one launch, on any host, and different for any other launch or
	 * restart. 0 where the launcher is unknown or absent. */
	uint64_t job;
	int32_t rank; /* -1 outside a launcher */
	int32_t size; /* -1 where unknown */
};

/* Returns whether a launcher started this process. Does not allocate. */
bool weft_launch_detect(struct weft_launch *launch);
