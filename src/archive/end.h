/* One end of a message, as the process at that end knows it. */
#pragma once

#include "archive/model.h"

/* MPI pairs the n-th send on a channel with the n-th receive, each in the order of posting. */
struct weft_channel {
	uint32_t communicator;
	uint32_t sender, receiver; /* WEFT_ADDRESS(); the sender may be WEFT_ANY_SENDER */
	int32_t tag;               /* or WEFT_ANY_TAG */
	uint32_t lane;             /* 0, but for transfers that pair only among themselves */
};

#define WEFT_ADDRESS(side, rank) ((uint32_t)(rank) << 1 | (side))
#define WEFT_ADDRESS_SIDE(address) ((address)&1)
#define WEFT_ADDRESS_RANK(address) ((address) >> 1)
#define WEFT_ANY_SENDER UINT32_MAX
#define WEFT_ANY_TAG (-1)

enum weft_end_flags {
	WEFT_END_RECEIVE = 1,
	WEFT_END_VOID = 2,       /* failed or cancelled: as if never posted */
	WEFT_END_HIDDEN = 4,     /* takes its turn, but the message is left out */
	WEFT_END_INCOMPLETE = 8, /* a receive that was not seen to complete; may keep wildcards */
	WEFT_END_UNCERTAIN = 16, /* its place in the order is unknown, so it is not paired */
	/* Its process has several threads, whose calls may reach MPI in another order than they
	 * began. */
	WEFT_END_THREADED = 128,
	WEFT_END_UNSIZED = 256, /* a receive whose bytes need not be its send's */
				/* The builder's own: */
	WEFT_END_PENDING = 32,
	WEFT_END_LATE = 64, /* stands in for the end that is at offset `bytes` of the spool */
};

struct weft_end {
	int64_t time; /* of posting a send; of completing a receive, and until then of posting it */
	int64_t bytes;
	struct weft_calls calls;
	struct weft_channel channel;
	uint32_t flags;
};
