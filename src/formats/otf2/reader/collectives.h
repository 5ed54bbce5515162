/* Numbers one process's collectives: the n-th on a communicator is the same for all members. */
#pragma once

#include "archive/stream.h"
#include "formats/otf2/reader/membership.h"
#include "formats/otf2/reader/process.h"
#include "formats/otf2/reader/turns.h"

struct weft_otf2_collectives {
	struct weft_otf2_memberships *memberships;
	struct weft_otf2_turns turns;
	struct weft_stream rows;
	GHashTable *counts; /* by communicator and member */
	uint64_t balance;
	bool in_doubt; /* one was posted on a communicator that is not known */
};

/* What is kept of the call that posted a request. */
struct weft_otf2_posting {
	uint64_t turn;
	int64_t start, span;
	uint32_t location, call;
	uint32_t pauses; /* of its process before it */
};

void weft_otf2_collectives_init(struct weft_otf2_collectives *collectives,
				struct weft_otf2_memberships *memberships);
bool weft_otf2_collectives_close(struct weft_otf2_collectives *collectives, GError **error);

/* `done` is NULL if it was not seen to complete. */
void weft_otf2_collective_settle(struct weft_otf2_collectives *collectives,
				 const struct weft_otf2_posting *posting,
				 const struct weft_otf2_transfer *done);
