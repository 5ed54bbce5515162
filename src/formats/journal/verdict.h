/* Says what a recorded trace lacks. */
#pragma once

#include "formats/journal/replay.h"

/* Adds the warnings, and returns whether the trace is complete. `missing` describes the ranks that
 * left no journal, if any. */
bool weft_verdict_give(const struct weft_replay *replay, const GPtrArray *journals,
		       const char *missing);
