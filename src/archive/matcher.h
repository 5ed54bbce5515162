/* Pairs sends with receives by MPI's order. */
#pragma once

#include "archive/archive.h"
#include "archive/output.h"
#include "archive/spool.h"

struct weft_match_counts {
	int64_t hidden;
	int64_t never_completed;
	int64_t uncertain;
	int64_t raced;
	int64_t backwards;
};

/* Writes the messages and unmatched ends of one part of the spool. `draft` names the peers;
 * with `strangers`, an end whose peer it does not know counts as hidden. */
bool weft_match(const struct weft_spool *spool, uint32_t part, const struct weft_archive *draft,
		struct weft_output *output, bool strangers, struct weft_match_counts *counts,
		GError **error);
