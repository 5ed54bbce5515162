/* Which summaries a track has. The reader works this out from the directory.
 *
 * Level L has bins of 4^L ns. A block of spans is summed into every level from its finest, where a
 * bin holds enough spans to be worth storing, up to the track's top. So a burst gets fine bins and
 * a quiet hour none, and reading the spans themselves is cheap wherever there are no bins. */
#pragma once

#include <stdint.h>

enum {
	WEFT_LEVELS = 32,
	WEFT_TOP_BINS = 256
};

static inline uint32_t weft_pyramid_owner(uint32_t track, unsigned level)
{
	return track * WEFT_LEVELS + level;
}

/* The finest level that covers the time in fewer than `bins`. */
static inline unsigned weft_pyramid_fit(int64_t from, int64_t to, uint64_t bins)
{
	unsigned level = 0;

	while (level < WEFT_LEVELS && ((uint64_t)to - (uint64_t)from) >> 2 * level >= bins)
		level++;
	return level;
}

/* Of a track whose spans cover this time. */
static inline unsigned weft_pyramid_top(int64_t from, int64_t to)
{
	return weft_pyramid_fit(from, to, WEFT_TOP_BINS);
}

/* Of a block. Above the top where it is in no summary. */
static inline unsigned weft_pyramid_finest(int64_t from, int64_t to, uint32_t spans,
					   uint32_t spans_per_bin)
{
	return weft_pyramid_fit(from, to, spans / spans_per_bin);
}
