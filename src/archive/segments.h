/* Flattens a block of spans into the stretches of time in which each was the innermost. */
#pragma once

#include "archive/slice.h"

#include <glib.h>

/* The region had `busy` of the time from `start` to `end`: less than all only around folded calls.
 */
struct weft_segment {
	int64_t start, end;
	int64_t busy;
	uint32_t region;
};

typedef void weft_segment_sink(void *context, struct weft_segment segment);

/* Visits the segments, in order of time. Inlined so that `sink` is too. */
static inline __attribute__((always_inline)) void
weft_segments_visit(const struct weft_slice *slice, weft_segment_sink *sink, void *context)
{
	const struct weft_place *places = slice->places;
	uint32_t depth = slice->spans[0].depth;
	g_autofree struct {
		int64_t end;
		uint32_t region;
	} *open = g_malloc_n((size_t)depth + slice->count, sizeof *open);
	int64_t now;

	for (uint32_t i = 0; i < depth; i++) {
		const struct weft_span *span = &slice->ancestors[i].span;

		open[i].end = span->end;
		open[i].region = places[span->place].region;
	}
	for (const struct weft_span *span = slice->spans, *last = span + slice->count - 1;
	     span <= last; span++) {
		uint32_t region = places[span->place].region;
		int64_t until = span < last ? span[1].start : slice->to;
		uint32_t parents = span < last ? span[1].depth : 0;

		now = span->start;
		if (G_UNLIKELY(span->idle > 0)) {
			sink(context, (struct weft_segment){now, span->end,
							    span->end - now - span->idle, region});
			if (depth > 0)
				sink(context, (struct weft_segment){now, span->end, span->idle,
								    open[depth - 1].region});
			now = span->end;
		} else {
			int64_t end = MIN(span->end, until);

			if (end > now)
				sink(context, (struct weft_segment){now, end, end - now, region});
			now = end;
		}
		if (parents > depth) {
			open[depth].end = span->end;
			open[depth++].region = region;
			continue;
		}
		/* The spans that end before the next one, and then its parent, take their turns. */
		for (; depth > 0; depth--) {
			int64_t end = MIN(open[depth - 1].end, until);

			if (end > now) {
				sink(context, (struct weft_segment){now, end, end - now,
								    open[depth - 1].region});
				now = end;
			}
			if (depth == parents)
				break;
		}
	}
}
