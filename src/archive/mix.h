/* How much of each column of a time window each state takes. A stretch of any length is added in
 * constant time, and memory follows the states that occur. */
#pragma once

#include "archive/segments.h"

/* Positions and amounts are integers, so that what must cancel does. This is one column. */
#define WEFT_MIX_ONE (INT64_C(1) << 32)

enum {
	WEFT_MIX_RECENT = 512
};

/* A state's amount in a column is the `part` there, plus all `step`s up to there. */
struct weft_mix_cell {
	int64_t part, step;
};

struct weft_mix {
	int64_t from, to;
	uint32_t columns;
	uint64_t magnifier, factor; /* their product, over 2^64, is the amount of a nanosecond */
	const uint32_t *state_of_region;
	GHashTable *lines; /* the cells of the common states */
	GArray *pieces;    /* what was added to the others */
	guint most_pieces;
	/* A region's cells, one for each column and a spare; or NULL. */
	struct weft_mix_recent {
		struct weft_mix_cell *cells;
		uint32_t region;
	} recent[WEFT_MIX_RECENT];
};

struct weft_mix_entry {
	uint32_t column, state;
	int64_t amount;
};

/* `from` is below `to`, and their difference fits an int64_t. Without `state_of_region`, which
 * stays the caller's, all regions are state 0. */
void weft_mix_init(struct weft_mix *mix, int64_t from, int64_t to, uint32_t columns,
		   const uint32_t *state_of_region);
void weft_mix_clear(struct weft_mix *mix);

/* Returns the weft_mix_entries above 0, in order of state and column, and adds them to `totals` by
 * column. The array is the calling thread's, and valid until that lists a mix again. */
const GArray *weft_mix_list(struct weft_mix *mix, int64_t *totals);

/* Adds another mix of the same window and states. */
void weft_mix_merge(struct weft_mix *mix, struct weft_mix *other);

/* Gives a state what lies between two positions. */
void weft_mix_add_state(struct weft_mix *mix, uint32_t state, int64_t left, int64_t right);

/* Spreads `busy` evenly over a time. */
void weft_mix_add_region(struct weft_mix *mix, uint32_t region, int64_t start, int64_t end,
			 int64_t busy);

/* For no more than the window's length. Exact wherever the result is whole. */
static inline int64_t weft_mix_scale(const struct weft_mix *mix, int64_t ns)
{
	return (int64_t)((unsigned __int128)((uint64_t)ns * mix->magnifier) * mix->factor >> 64);
}

/* Times outside the window are at its edges. */
static inline int64_t weft_mix_position(const struct weft_mix *mix, int64_t time)
{
	return weft_mix_scale(mix, CLAMP(time, mix->from, mix->to) - mix->from);
}

static inline struct weft_mix_cell *weft_mix_recall(const struct weft_mix *mix, uint32_t region)
{
	const struct weft_mix_recent *recent = &mix->recent[region % WEFT_MIX_RECENT];

	return recent->region == region ? recent->cells : NULL;
}

/* A weft_segment_sink. */
WEFT_INLINE void weft_mix_add(void *context, struct weft_segment segment)
{
	struct weft_mix *mix = context;

	if (segment.end <= mix->from)
		return;

	struct weft_mix_cell *cells = weft_mix_recall(mix, segment.region);

	if (G_UNLIKELY(!cells || segment.start < mix->from || segment.end > mix->to ||
		       segment.busy != segment.end - segment.start)) {
		weft_mix_add_region(mix, segment.region, segment.start, segment.end, segment.busy);
		return;
	}

	uint64_t left = weft_mix_scale(mix, segment.start - mix->from);
	uint64_t right = weft_mix_scale(mix, segment.end - mix->from);
	struct weft_mix_cell *first = &cells[left / WEFT_MIX_ONE];
	struct weft_mix_cell *last = &cells[right / WEFT_MIX_ONE];

	if (first == last) {
		first->part += (int64_t)(right - left);
		return;
	}
	/* In this order the compiler cannot pair them as vectors, which are slow to load again. */
	first->part -= (int64_t)(left % WEFT_MIX_ONE);
	last->part += (int64_t)(right % WEFT_MIX_ONE);
	first->step += WEFT_MIX_ONE;
	last->step -= WEFT_MIX_ONE;
}
