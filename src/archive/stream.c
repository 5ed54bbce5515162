#include "archive/stream.h"

#include "archive/schema.h"

enum {
	FIRST_ROWS = 16,
	LEAST_BLOCK_ROWS = 256
};

static struct weft_block take_block(struct weft_stream *stream)
{
	struct weft_block block = {.table = stream->table,
				   .owner = stream->owner,
				   .number = stream->number,
				   .rows = stream->used};

	stream->number += stream->used;
	stream->used = 0;
	return block;
}

/* Buffers start small, since a trace may have 100,000 streams open, and stop growing when all of
 * them together are over budget. */
void weft_stream_make_room(struct weft_stream *stream)
{
	const struct weft_schema *schema = &weft_schemas[stream->table];
	uint32_t most = weft_schema_block_rows(schema);

	if (stream->capacity == most) {
		stream->rows =
			weft_output_hand_over(stream->output, take_block(stream), stream->rows);
	} else if (stream->capacity >= LEAST_BLOCK_ROWS &&
		   !weft_output_account(stream->output, 0)) {
		weft_output_write(stream->output, take_block(stream), stream->rows);
	} else {
		uint32_t capacity = CLAMP(2 * stream->capacity, FIRST_ROWS, most);

		weft_output_account(stream->output,
				    (int64_t)(capacity - stream->capacity) * schema->row_size);
		stream->capacity = capacity;
		stream->rows = g_realloc(stream->rows,
					 capacity == most ? WEFT_BLOCK_BYTES
							  : (size_t)capacity * schema->row_size);
	}
}

void weft_stream_close(struct weft_stream *stream)
{
	if (stream->used > 0)
		weft_output_write(stream->output, take_block(stream), stream->rows);
	if (stream->capacity > 0)
		weft_output_account(stream->output, -(int64_t)stream->capacity *
							    weft_schemas[stream->table].row_size);
	stream->capacity = 0;
	g_clear_pointer(&stream->rows, g_free);
}
