#include "archive/track_writer.h"

#include "archive/summariser.h"

struct weft_track_writer weft_track_writer_open(struct weft_builder *builder, uint32_t track)
{
	struct weft_output *output = weft_builder_output(builder);
	struct weft_track_writer writer = {
		.spans = weft_stream_open(output, WEFT_SPANS, track),
		.long_spans = weft_stream_open(output, WEFT_LONG_SPANS, track),
		.ancestors = g_array_new(FALSE, FALSE, sizeof(struct weft_long_span)),
		.builder = builder,
		.index = track};

	weft_builder_get(builder, WEFT_TRACKS, track, &writer.track);
	return writer;
}

static void write_block(struct weft_track_writer *writer, int64_t to, bool is_last)
{
	struct weft_summariser *summariser = weft_builder_summariser(writer->builder);

	if (summariser && !writer->sums)
		writer->sums = weft_track_sums_new(summariser, writer->index);
	weft_stream_flush(&writer->spans,
			  summariser ? weft_track_sums_next(writer->sums,
							    g_array_copy(writer->ancestors), to,
							    is_last)
				     : NULL);
}

void weft_track_writer_make_room(struct weft_track_writer *writer, int64_t time)
{
	if (weft_stream_grow(&writer->spans))
		return;
	write_block(writer, time, false);
	g_array_set_size(writer->ancestors, writer->depth);
	for (uint32_t i = 0; i < writer->depth; i++)
		g_array_index(writer->ancestors, struct weft_long_span, i).span =
			(struct weft_span){.place = writer->open[i].span.place,
					   .depth = i,
					   .flags = WEFT_SPAN_LONG};
}

void weft_track_writer_close(struct weft_track_writer *writer, int64_t time)
{
	while (writer->depth > 0)
		weft_track_leave(writer, time, WEFT_SPAN_UNFINISHED);
	if (writer->spans.used > 0)
		write_block(writer, writer->track.end, true);
	weft_stream_close(&writer->spans);
	weft_stream_close(&writer->long_spans);
	writer->track.spans = writer->spans.number;
	weft_builder_set(writer->builder, WEFT_TRACKS, writer->index, &writer->track);
	g_clear_pointer(&writer->open, g_free);
	g_clear_pointer(&writer->ancestors, g_array_unref);
}

void weft_track_writer_deepen(struct weft_track_writer *writer)
{
	if (++writer->track.levels > writer->open_capacity) {
		writer->open_capacity = 2 * writer->track.levels;
		writer->open = g_renew(struct weft_long_span, writer->open, writer->open_capacity);
	}
}

void weft_track_writer_end_long(struct weft_track_writer *writer, int64_t time, uint32_t flags)
{
	const struct weft_long_span *open = &writer->open[writer->depth];
	struct weft_span *ancestor =
		&g_array_index(writer->ancestors, struct weft_long_span, writer->depth).span;

	ancestor->end = time;
	ancestor->flags = flags;

	*weft_stream_add(&writer->long_spans, struct weft_long_span) =
		(struct weft_long_span){open->number,
					{.start = open->span.start,
					 .end = time,
					 .place = open->span.place,
					 .calls = 1,
					 .depth = writer->depth,
					 .flags = flags}};
}

void weft_track_add_folded(struct weft_track_writer *writer, int64_t start, int64_t end,
			   uint32_t place, uint32_t calls, int64_t idle)
{
	weft_track_enter(writer, start, place);
	weft_track_leave(writer, end, 0);

	struct weft_span *span = (struct weft_span *)writer->spans.rows + writer->spans.used - 1;

	span->calls = calls;
	span->idle = idle;
}
