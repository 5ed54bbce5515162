/* Gives one process's MPI events their meaning: the ends of messages, and collectives. */
#pragma once

#include "archive/stream.h"
#include "formats/journal/accesses.h"

struct weft_transfers {
	struct weft_post post;
	struct weft_stream collectives;
	struct weft_memberships memberships;
	struct weft_handles requests, messages;
	struct weft_accesses accesses;
	uint32_t doubt;     /* WEFT_END_UNCERTAIN once events were lost, else 0 */
	uint32_t threading; /* WEFT_END_THREADED or 0 */
};

void weft_transfers_init(struct weft_transfers *transfers, struct weft_builder *builder,
			 struct weft_memberships memberships);

/* Whatever is still under way is taken as not completed. */
void weft_transfers_clear(struct weft_transfers *transfers);

/* The same at a gap in the events. What comes after is not paired, since its turn is unknown. */
void weft_transfers_interrupt(struct weft_transfers *transfers);

/* NULL for a type of event that bears on no transfer. */
weft_transfer_effect *weft_transfer_effect_of(unsigned type);

/* Settles what a call holds as it leaves with these weft_mpi_flags. */
void weft_transfers_finish(struct weft_transfers *transfers, struct weft_call_state *call,
			   uint32_t flags, int64_t now);

/* The same for work that was not seen to complete. */
void weft_transfers_release(struct weft_transfers *transfers, struct weft_work *work);
