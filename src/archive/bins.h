/* Writes one pyramid: sums segments by key into bins, and each level's bins into the next. */
#pragma once

#include "archive/pyramid.h"
#include "archive/segments.h"
#include "archive/stream.h"

/* Scratch for adding up one bin, with a place for each key. It is all zeros between blocks, so that
 * tracks can share it. */
struct weft_bin_sums {
	int64_t *ns;
	uint32_t *keys; /* whose sums are not 0 */
};

struct weft_tier_key {
	uint32_t region, depth;
};

/* The bin that a level is filling. A key may be listed many times until the bin is closed. */
struct weft_bin {
	int64_t number;
	struct weft_bin_share *shares;
	size_t count, capacity;
	struct weft_stream rows;
};

struct weft_bins {
	struct weft_pyramid pyramid;
	const GArray *tier_keys;   /* what the keys stand for; NULL if they are regions */
	struct weft_bin_sums sums; /* the caller's to set; within a block, of the finest bin */
	uint32_t key_count;
	int64_t start;
	unsigned finest, top;
	int64_t bin_end;
	/* By layer, what is left of the segments that outlast the finest bin. */
	struct weft_segment *rests;
	uint32_t rest_count, rest_capacity;
	struct weft_bin levels[WEFT_LEVELS];
};

struct weft_bins *weft_bins_new(struct weft_output *output, struct weft_pyramid pyramid,
				const GArray *tier_keys);

/* Writes what is left. The pyramid's time ends at `to`. */
void weft_bins_close(struct weft_bins *bins, int64_t to);

/* Returns whether the block is to be summed. If so, add its segments and end it. */
bool weft_bins_begin_block(struct weft_bins *bins, int64_t from, int64_t to, uint32_t spans,
			   bool is_last);
void weft_bins_end_block(struct weft_bins *bins, int64_t to);

void weft_bins_add_across(struct weft_bins *bins, int64_t start, int64_t end, int64_t busy,
			  uint32_t key, uint32_t layer);

static inline void weft_bins_sum(struct weft_bins *bins, uint32_t key, int64_t ns)
{
	if (G_UNLIKELY(bins->sums.ns[key] == 0))
		bins->sums.keys[bins->key_count++] = key;
	bins->sums.ns[key] += ns;
}

/* A weft_segment_sink, to which `region` is the key. */
WEFT_INLINE void weft_bins_add(void *context, struct weft_segment segment)
{
	struct weft_bins *bins = context;

	if (G_UNLIKELY(segment.busy <= 0))
		return;
	if (G_LIKELY(segment.end <= bins->bin_end))
		weft_bins_sum(bins, segment.region, segment.busy);
	else
		weft_bins_add_across(bins, segment.start, segment.end, segment.busy, segment.region,
				     segment.layer);
}
