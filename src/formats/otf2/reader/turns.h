/* Gives receives and collectives out in the order of posting. OTF2 tells their communicator only
 * when they complete, so each must wait for all that were posted before it. */
#pragma once

#include "archive/end.h"
#include "formats/kit/sorter.h"

union weft_otf2_turn {
	struct weft_end end;
	struct {
		struct weft_collective row;
		uint32_t member; /* WEFT_ADDRESS() */
		enum {
			WEFT_OTF2_UNNUMBERED,
			WEFT_OTF2_NUMBERED,
			WEFT_OTF2_NOT_COLLECTIVE,
			WEFT_OTF2_NOT_COMPLETED
		} state;
	} collective;
};

typedef void weft_otf2_turn_sink(void *context, const union weft_otf2_turn *turn);

struct weft_otf2_turns {
	weft_otf2_turn_sink *sink;
	void *context;
	uint64_t first, next;       /* those not given out yet */
	struct held *ring;          /* at turn % capacity */
	uint64_t capacity;          /* a power of 2 */
	struct weft_sorter *sorter; /* takes over once too many wait */
};

/* Returns the turn's number, by which it is to be settled. */
uint64_t weft_otf2_turn_take(struct weft_otf2_turns *turns);
void weft_otf2_turn_settle(struct weft_otf2_turns *turns, uint64_t number,
			   const union weft_otf2_turn *turn);

/* Every turn must have been settled. */
bool weft_otf2_turns_close(struct weft_otf2_turns *turns, GError **error);
