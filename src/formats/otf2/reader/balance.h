/* Tells whether pauses in the measurement have lost one end of a message, or some members of a
 * collective. Each end and member adds a number to the trace's balance. Those of a channel, or of a
 * communicator, cancel out if all sides took part equally often after the same count of pauses. */
#pragma once

#include "archive/end.h"
#include "formats/otf2/reader/membership.h"

static inline uint64_t weft_otf2_stir(uint64_t state, uint32_t high, uint32_t low)
{
	state = (state ^ ((uint64_t)high << 32 | low)) * 0x9e3779b97f4a7c15U;
	state = (state ^ state >> 32) * 0xd6e8feb86659fd93U;
	return state ^ state >> 32;
}

static inline uint64_t weft_otf2_weigh_end(const struct weft_end *end, uint32_t pauses)
{
	const struct weft_channel *channel = &end->channel;
	uint64_t weight = weft_otf2_stir(UINT64_MAX, channel->communicator, pauses);

	weight = weft_otf2_stir(weight, channel->sender, channel->receiver);
	weight = weft_otf2_stir(weight, channel->tag, 0);
	return end->flags & WEFT_END_VOID ? 0 : end->flags & WEFT_END_RECEIVE ? -weight : weight;
}

/* The members stand in a ring, and each takes away what the next adds. */
static inline uint64_t weft_otf2_weigh_member(const struct weft_otf2_membership *member,
					      uint32_t pauses)
{
	uint64_t seed = weft_otf2_stir(INT64_MAX, member->index, pauses);
	bool is_last = member->rank + 1 >= member->size;

	return weft_otf2_stir(seed, member->side, member->rank) -
	       (is_last ? weft_otf2_stir(seed, member->peer_side, 0)
			: weft_otf2_stir(seed, member->side, member->rank + 1));
}
