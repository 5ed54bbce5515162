/* Writes the nested spans of one track. Times must not go backwards. */
#pragma once

#include "archive/builder.h"
#include "archive/stream.h"

struct weft_track_writer {
	struct weft_stream spans, long_spans;
	struct weft_long_span *open; /* by depth; only number, start and place are kept */
	uint32_t depth, open_capacity;
	GArray *ancestors;            /* weft_long_spans: those open when the buffer was begun */
	struct weft_track_sums *sums; /* NULL until the first block */
	struct weft_builder *builder;
	uint32_t index;
	struct weft_track track;
};

/* `track` is the index of a weft_track that was added with its location and name. */
struct weft_track_writer weft_track_writer_open(struct weft_builder *builder, uint32_t track);

/* Spans still open become unfinished ones that last until `time`. */
void weft_track_writer_close(struct weft_track_writer *writer, int64_t time);

void weft_track_writer_deepen(struct weft_track_writer *writer);
void weft_track_writer_make_room(struct weft_track_writer *writer, int64_t time);
void weft_track_writer_end_long(struct weft_track_writer *writer, int64_t time, uint32_t flags);

/* Returns the span's number. */
static inline int64_t weft_track_enter(struct weft_track_writer *writer, int64_t time,
				       uint32_t place)
{
	if (G_UNLIKELY(writer->spans.used == writer->spans.capacity))
		weft_track_writer_make_room(writer, time);

	uint32_t depth = writer->depth++, row = writer->spans.used++;

	if (G_UNLIKELY(depth == writer->track.levels))
		weft_track_writer_deepen(writer);
	((struct weft_span *)writer->spans.rows)[row] = (struct weft_span){.start = time,
									   .end = time,
									   .place = place,
									   .calls = 1,
									   .depth = depth,
									   .flags = WEFT_SPAN_LONG};

	struct weft_long_span *open = &writer->open[depth];

	open->span.start = time;
	open->span.place = place;
	return open->number = writer->spans.number + row;
}

/* Ends the innermost open span, with weft_span_flags. */
static inline void weft_track_leave(struct weft_track_writer *writer, int64_t time, uint32_t flags)
{
	int64_t index = writer->open[--writer->depth].number - writer->spans.number;

	writer->track.end = time;
	if (G_UNLIKELY(index < 0)) {
		weft_track_writer_end_long(writer, time, flags);
		return;
	}

	struct weft_span *span = (struct weft_span *)writer->spans.rows + index;

	span->end = time;
	span->flags = flags;
}

/* Adds `calls` calls as one span, of which `idle` lay between them. */
void weft_track_add_folded(struct weft_track_writer *writer, int64_t start, int64_t end,
			   uint32_t place, uint32_t calls, int64_t idle);
