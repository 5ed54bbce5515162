/* Flattens a block of spans into the stretches of time in which each was the innermost. */
#pragma once

#include "archive/spans.h"

/* The region had `busy` of the time from `start` to `end`: less than all only around folded calls.
 */
struct weft_segment {
	int64_t start, end;
	int64_t busy;
	uint32_t region;
};

typedef void weft_segment_sink(void *context, struct weft_segment segment);

/* Visits the loaded block's segments, in order of time. Inlined so that `sink` is too. */
static inline __attribute__((always_inline)) void
weft_segments_visit(const struct weft_span_reader *reader, weft_segment_sink *sink, void *context)
{
	const struct weft_place *places = reader->archive->places;
	uint32_t depth = reader->ancestors->len;
	g_autofree struct {
		int64_t end;
		uint32_t region;
	} *open = g_malloc_n((size_t)depth + reader->count, sizeof *open);
	int64_t now = reader->from;

	for (uint32_t i = 0; i < depth; i++) {
		const struct weft_span *span =
			&g_array_index(reader->ancestors, struct weft_long_span, i).span;

		open[i].end = span->end;
		open[i].region = places[span->place].region;
	}
	for (uint32_t i = 0; i <= reader->count; i++) {
		const struct weft_span *span = i < reader->count ? &reader->spans[i] : NULL;
		int64_t until = span ? span->start : reader->to;
		uint32_t parents = span ? span->depth : 0;

		/* The spans that end before this one, and then its parent, take their turns. */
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
		if (!span)
			break;
		now = MAX(now, span->start);
		open[depth].end = span->end;
		open[depth].region = places[span->place].region;
		if (G_UNLIKELY(span->idle > 0) && span->end > now) {
			sink(context,
			     (struct weft_segment){now, span->end, span->end - now - span->idle,
						   open[depth].region});
			if (depth > 0)
				sink(context, (struct weft_segment){now, span->end, span->idle,
								    open[depth - 1].region});
			now = span->end;
		}
		depth++;
	}
}
