/* Gives one process's MPI events their meaning: the ends of messages, and collectives. */
#pragma once

#include "archive/stream.h"
#include "formats/journal/communicators.h"
#include "formats/journal/handles.h"
#include "journal/mpi_events.h"

struct weft_transfers {
	struct weft_post post;
	struct weft_stream collectives;
	struct weft_memberships memberships;
	struct weft_handles requests, messages;
	uint32_t doubt; /* WEFT_END_UNCERTAIN once events were lost, else 0 */
};

/* An open MPI call. */
struct weft_call_state {
	struct weft_work work;
	int64_t start;
	int64_t span; /* WEFT_NO_SPAN if hidden */
	uint32_t location;
	uint32_t region;
	struct weft_membership *turn_taken; /* by a collective, which gives it back if it fails */
};

/* A shape, taken apart once for all the events that use it. */
struct weft_shape {
	uint8_t type; /* 0 while the code is undefined */
	uint8_t step;
	uint8_t operands;
	uint32_t flags;
	uint32_t name;
	uint32_t place, region;
	uint32_t key;                             /* of a counter */
	struct weft_membership *membership;       /* where the first word is a communicator */
	uint64_t words[WEFT_MAX_SHAPE_WORDS - 1]; /* the type's own */
};

void weft_transfers_init(struct weft_transfers *transfers, struct weft_builder *builder,
			 struct weft_registry *registry, uint32_t job, uint32_t location);

/* Whatever is still under way is taken as not completed. */
void weft_transfers_clear(struct weft_transfers *transfers);

/* The same at a gap in the events. What comes after is not paired, since its turn is unknown. */
void weft_transfers_interrupt(struct weft_transfers *transfers);

/* Applies an event to the call that it came in. */
void weft_transfers_apply(struct weft_transfers *transfers, struct weft_call_state *call,
			  const struct weft_shape *shape, uint32_t operand, int64_t now);

/* Settles what a call holds as it leaves with these weft_mpi_flags. */
void weft_transfers_finish(struct weft_transfers *transfers, struct weft_call_state *call,
			   uint32_t flags, int64_t now);

/* The same for work that was not seen to complete. */
void weft_transfers_release(struct weft_transfers *transfers, struct weft_work *work);

static inline bool weft_call_holds_anything(const struct weft_call_state *call)
{
	return call->work.send || call->work.receive || call->work.collective || call->work.plan ||
	       call->turn_taken;
}
