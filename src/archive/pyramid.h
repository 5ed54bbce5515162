/* Which summaries a track has, as docs/summaries.md specifies. The reader works this out from the
 * directory.
 *
 * Level L has bins of 2^L ns. A block of spans is summed into every level from its finest, where a
 * bin holds enough spans to be worth storing, up to its pyramid's top. So a burst gets fine bins
 * and a quiet hour none, and reading the spans themselves is cheap wherever there are no bins. */
#pragma once

#include "archive/model.h"

#include <glib.h>

enum {
	WEFT_LEVELS = 60,
	WEFT_TOP_BINS = 256,
	WEFT_PYRAMID_DEPTHS = 128,
};

/* Until a track first nests, its innermost spans are also its only tier. So the blocks before that
 * have a pyramid of their own, which serves for both. */
enum weft_pyramid_kind {
	WEFT_PYRAMID_FLAT,
	WEFT_PYRAMID_NESTED,
	WEFT_PYRAMID_TIERS,
};

struct weft_pyramid {
	enum weft_table table;
	uint32_t owner; /* of level 0 */
	uint32_t spans_per_bin;
};

static inline struct weft_pyramid weft_pyramid_of(uint32_t track, enum weft_pyramid_kind kind,
						  uint32_t spans_per_bin)
{
	/* A nested bin has more regions to store, and flames are so tall that few are in sight. */
	static const uint32_t least[] = {[WEFT_PYRAMID_NESTED] = 32, [WEFT_PYRAMID_TIERS] = 128};

	return (struct weft_pyramid){kind == WEFT_PYRAMID_TIERS ? WEFT_TIERS : WEFT_SUMMARIES,
				     track * 128 + (kind == WEFT_PYRAMID_FLAT ? 0 : 64),
				     MAX(spans_per_bin, least[kind])};
}

/* Where a track has both flat and nested blocks, this owner of WEFT_TIERS has one row, whose `bin`
 * counts the flat ones. */
static inline uint32_t weft_pyramid_divide(uint32_t track)
{
	return weft_pyramid_of(track, WEFT_PYRAMID_FLAT, 0).owner;
}

/* A picture decodes the spans of every row below the finest bins, so more rows need finer bins. */
static inline uint32_t weft_pyramid_spans_per_bin(uint32_t tracks)
{
	return CLAMP(2048 / MAX(tracks, 1), 16, 256);
}

/* The finest level that covers the time in fewer than `bins`. */
static inline unsigned weft_pyramid_fit(int64_t from, int64_t to, uint64_t bins)
{
	uint64_t width = bins ? ((uint64_t)to - (uint64_t)from) / bins : UINT64_MAX;

	return width ? MIN(64 - __builtin_clzll(width), WEFT_LEVELS) : 0;
}

/* Of a pyramid whose blocks cover this time. */
static inline unsigned weft_pyramid_top(int64_t from, int64_t to)
{
	return weft_pyramid_fit(from, to, WEFT_TOP_BINS);
}

/* Of a block. Above the top where it is in no summary. */
static inline unsigned weft_pyramid_finest(struct weft_pyramid pyramid, int64_t from, int64_t to,
					   uint32_t spans)
{
	return weft_pyramid_fit(from, to, spans / MAX(pyramid.spans_per_bin, 1));
}
