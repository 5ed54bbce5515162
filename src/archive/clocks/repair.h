/* Mends what straight lines leave out of order, as when a clock's rate wanders. */
#pragma once

#include "archive/clocks/align.h"

struct weft_alignment {
	const struct weft_archive *archive;
	const uint32_t *clock_of;
	uint32_t clocks;
	struct weft_correction *corrections;
	double start, end; /* of the run, once the lines are applied */
};

/* No transfer between hosts is quicker, and rounding to ticks cannot undo it. */
static inline double weft_least_latency(const struct weft_alignment *alignment)
{
	return 20 + 2 * (double)alignment->archive->overview->tick_ns;
}

/* Fills in the repairs. `pairs` is about how many pairs of clocks have traffic. */
bool weft_alignment_repair(const struct weft_alignment *alignment, uint32_t pairs, GError **error);
