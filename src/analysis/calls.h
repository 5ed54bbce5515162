/* Looks up the calls that messages and collectives name. Quick where look-ups for one location lie
 * close together in time; its memory follows the number of locations, not the length of the run. */
#pragma once

#include "archive/archive.h"

/* What a finder keeps of each span. Whole spans would take up to ten times the memory. */
enum weft_call_part {
	WEFT_CALL_TIMES, /* two int64_t: start and end */
	WEFT_CALL_PLACE, /* a uint32_t */
};

struct weft_call_finder *weft_call_finder_new(const struct weft_archive *archive,
					      enum weft_call_part part);
void weft_call_finder_free(struct weft_call_finder *finder);

/* Sets `found` to that part of span `number` of the location's first track, or to NULL if there is
 * no such span. It is valid until the next look-up. Fails on damage. */
bool weft_call_find(struct weft_call_finder *finder, uint32_t location, int64_t number,
		    const void **found, GError **error);
