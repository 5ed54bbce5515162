/* The moments of messages and collectives, sorted for a walk. */
#pragma once

#include "formats/kit/sorter.h"
#include "formats/kit/walk.h"

/* A record of the sorter. Its keys are the location, the time, and WEFT_TRANSIT_TURN(). */
struct weft_transit {
	int64_t number;
	enum weft_moment_kind kind;
	bool matched;
	union {
		struct weft_message message;
		struct weft_collective collective;
	};
	struct weft_attribute attributes[];
};

/* Among equal times: by the call that it lies in, and there what begins before what ends. */
#define WEFT_TRANSIT_TURN(span, ends) (2 * (span) + (ends))
#define WEFT_TRANSIT_SPAN(turn) ((turn) >> 1)

/* `first_tracks` has each location's first track, or WEFT_NONE. */
bool weft_transits_sort(const struct weft_archive *archive, unsigned wanted,
			const uint32_t *first_tracks, struct weft_sorter *sorted, GError **error);
