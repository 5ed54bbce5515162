/* An MPI call and an event, as the replay holds them. */
#pragma once

#include "formats/journal/communicators.h"
#include "formats/journal/handles.h"
#include "journal/mpi_events.h"

struct weft_call_state {
	struct weft_work work;
	int64_t start;
	int64_t span; /* WEFT_NO_SPAN if hidden or filtered */
	uint32_t location, track;
	uint32_t region;
	uint32_t end_flags;                 /* WEFT_END_HIDDEN while recording is paused, else 0 */
	struct weft_membership *turn_taken; /* by a collective, which gives it back if it fails */
};

struct weft_transfers;
struct weft_shape;

/* Applies an event to the call that it came in. */
typedef void weft_transfer_effect(struct weft_transfers *transfers, struct weft_call_state *call,
				  const struct weft_shape *shape, const uint32_t *operands,
				  int64_t now);

/* A shape, taken apart once for all the events that use it. */
struct weft_shape {
	uint8_t action; /* weft_action */
	uint8_t type;
	uint8_t step;
	uint8_t operands;
	uint32_t flags;
	uint32_t name;
	uint32_t frame; /* the name of the region that it enters or leaves; 0 for an MPI call */
	uint32_t place, region;
	uint32_t key;                             /* of a counter */
	struct weft_membership *membership;       /* where the first word is a communicator */
	weft_transfer_effect *effect;             /* or NULL */
	uint64_t words[WEFT_MAX_SHAPE_WORDS - 1]; /* the type's own */
} __attribute__((aligned(16)));

/* Which way through the replay an event takes. */
enum weft_action {
	WEFT_ACTION_UNDEFINED,
	WEFT_ACTION_ENTER,
	WEFT_ACTION_LEAVE,
	WEFT_ACTION_STAY,
	WEFT_ACTION_POLLS,
	WEFT_ACTION_NOTE, /* and then its step, if it has one */
};

static inline bool weft_call_holds_anything(const struct weft_call_state *call)
{
	return call->work.send | call->work.receive | (uintptr_t)call->work.collective |
	       (uintptr_t)call->work.plan | (uintptr_t)call->work.access |
	       (uintptr_t)call->turn_taken;
}
