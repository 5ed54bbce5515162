/* Makes spans of runs of folded polls. */
#pragma once

#include "archive/track_writer.h"
#include "formats/journal/clocks.h"
#include "journal/events.h"

/* The polls of some sites that took turns, or of one alone. Times are the process's ticks. */
struct weft_polls {
	unsigned count;
	uint64_t start, end;
	struct weft_polled {
		uint32_t place, inside, calls;
	} sites[WEFT_MOST_FOLDS];
};

/* Takes a WEFT_MPI_POLLS event. False, with nothing taken, if it came after those so far. */
bool weft_polls_add(struct weft_polls *polls, uint64_t ticks, uint32_t place,
		    const uint32_t *operands);

/* Gives each site a span, from `now` on, and returns when the last ends. Spans do not overlap, so
 * sites that took turns share out the run; their counts and their time inside stay exact. */
int64_t weft_polls_write(const struct weft_polls *polls, const struct weft_host_clock *clock,
			 struct weft_track_writer *track, int64_t now);
