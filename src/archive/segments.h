/* Turns the spans of a block, taken in order, into stretches of time: those in which each span was
 * the innermost, or those in which it was open. All is inlined, so that the sink is too. */
#pragma once

#include "archive/file.h"

#include <glib.h>
#include <stdbool.h>

#define WEFT_INLINE static inline __attribute__((always_inline))

/* The region had `busy` of the time from `start` to `end`: less than all only around folded calls.
 * Segments come in order of start, and those of one layer do not overlap. */
struct weft_segment {
	int64_t start, end;
	int64_t busy;
	uint32_t region;
	uint32_t layer; /* in tiers, the depth; else 1 for the time between folded calls */
};

typedef void weft_segment_sink(void *context, struct weft_segment segment);

enum weft_walk_kind {
	WEFT_WALK_PLAIN, /* no span is nested, folded or longer than its block */
	WEFT_WALK_INNERMOST,
	WEFT_WALK_TIERS,
};

struct weft_open_span {
	int64_t end;
	uint32_t region;
};

/* Begin with `depth` 0, and give the first span's ancestors before it. */
struct weft_walk {
	enum weft_walk_kind kind;
	const struct weft_place *places;
	int64_t now, to;             /* at first, the time that the block accounts for */
	struct weft_open_span *open; /* with room for every depth */
	uint32_t depth;
	weft_segment_sink *sink;
	void *context;
};

WEFT_INLINE void weft_walk_pass(struct weft_walk *walk, int64_t until, uint32_t region)
{
	if (until <= walk->now)
		return;
	walk->sink(walk->context,
		   (struct weft_segment){walk->now, until,
					 (int64_t)((uint64_t)until - (uint64_t)walk->now), region,
					 0});
	walk->now = until;
}

/* The spans that end before `until`, and then the one at `depth` - 1, take their turns. */
WEFT_INLINE void weft_walk_rise(struct weft_walk *walk, uint32_t depth, int64_t until)
{
	for (; walk->depth > 0; walk->depth--) {
		const struct weft_open_span *open = &walk->open[walk->depth - 1];

		weft_walk_pass(walk, MIN(open->end, until), open->region);
		if (walk->depth == depth)
			break;
	}
}

WEFT_INLINE void weft_walk_span(struct weft_walk *walk, const struct weft_span *span)
{
	struct weft_segment whole = {span->start, span->end, 0, walk->places[span->place].region,
				     0};

	if (walk->kind != WEFT_WALK_PLAIN) {
		whole.start = MAX(whole.start, walk->now);
		whole.end = MAX(MIN(whole.end, walk->to), whole.start);
	}
	whole.busy = (int64_t)((uint64_t)whole.end - (uint64_t)whole.start -
			       (walk->kind == WEFT_WALK_PLAIN ? 0 : (uint64_t)span->idle));
	if (walk->kind != WEFT_WALK_INNERMOST) {
		whole.layer = walk->kind == WEFT_WALK_TIERS ? span->depth : 0;
		walk->sink(walk->context, whole);
		return;
	}
	weft_walk_rise(walk, span->depth, whole.start);
	walk->now = whole.start;
	if (G_UNLIKELY(span->idle > 0)) {
		walk->sink(walk->context, whole);
		if (walk->depth > 0)
			walk->sink(walk->context,
				   (struct weft_segment){whole.start, whole.end, span->idle,
							 walk->open[walk->depth - 1].region, 1});
		walk->now = whole.end;
	}
	walk->open[walk->depth++] = (struct weft_open_span){whole.end, whole.region};
}

WEFT_INLINE void weft_walk_end(struct weft_walk *walk)
{
	if (walk->kind == WEFT_WALK_INNERMOST)
		weft_walk_rise(walk, 0, walk->to);
}
