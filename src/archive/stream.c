#include "archive/stream.h"

#include "archive/digest.h"
#include "archive/digester.h"
#include "archive/schema.h"

enum {
	FIRST_ROWS = 16
};

/* Spans are digested by the summariser, which has their totals. */
static void digest(struct weft_stream *stream)
{
	bool messages = stream->table == WEFT_MESSAGES && stream->owner == 0;

	if (!messages && stream->table != WEFT_EVENTS)
		return;
	if (!stream->digester) {
		stream->writer = messages ? weft_output_new_writer(stream->output) : 0;
		stream->digester = weft_digester_new(
			stream->output, weft_digest_table(stream->table),
			messages ? stream->writer : stream->owner, stream->number);
	}
	weft_digester_add(stream->digester, stream->table, stream->rows, stream->used);
}

void weft_stream_flush(struct weft_stream *stream, struct weft_sequel *sequel)
{
	digest(stream);

	struct weft_block block = {.table = stream->table,
				   .owner = stream->owner,
				   .number = stream->number,
				   .rows = stream->used,
				   .writer = stream->writer};

	stream->number += stream->used;
	stream->used = 0;
	if (block.rows == weft_schema_block_rows(&weft_schemas[stream->table]))
		stream->rows = weft_output_hand_over(stream->output, block, stream->rows, sequel);
	else
		weft_output_write_here(stream->output, block, stream->rows, sequel);
}

/* Buffers start small, since a trace may have 100,000 streams open, and stop growing when all of
 * them together are over budget. */
bool weft_stream_grow(struct weft_stream *stream)
{
	const struct weft_schema *schema = &weft_schemas[stream->table];
	uint32_t most = weft_schema_block_rows(schema);
	uint32_t capacity = CLAMP(2 * stream->capacity, FIRST_ROWS, most);

	if (stream->capacity == most ||
	    (stream->capacity >= WEFT_LEAST_BLOCK_ROWS && !weft_output_account(stream->output, 0)))
		return false;
	weft_output_account(stream->output,
			    (int64_t)(capacity - stream->capacity) * schema->row_size);
	stream->capacity = capacity;
	stream->rows =
		g_realloc(stream->rows, capacity == most ? WEFT_BLOCK_BYTES
							 : (size_t)capacity * schema->row_size);
	return true;
}

void weft_stream_make_room(struct weft_stream *stream)
{
	if (!weft_stream_grow(stream))
		weft_stream_flush(stream, NULL);
}

void weft_stream_close(struct weft_stream *stream)
{
	if (stream->used > 0)
		weft_stream_flush(stream, NULL);
	if (stream->capacity > 0)
		weft_output_account(stream->output, -(int64_t)stream->capacity *
							    weft_schemas[stream->table].row_size);
	stream->capacity = 0;
	g_clear_pointer(&stream->digester, weft_digester_free);
	g_clear_pointer(&stream->rows, g_free);
}
