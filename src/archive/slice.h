/* One block of a track, with all that it takes to account for its time. */
#pragma once

#include "archive/file.h"

/* It covers the time from its first span's start until `to`, where the next block begins. */
struct weft_slice {
	const struct weft_long_span *ancestors; /* of the first span, outermost first */
	const struct weft_span *spans;
	uint32_t count;
	int64_t to;
	const struct weft_place *places;
};
