/* Collects one owner's rows of one table into blocks. For one thread at a time. */
#pragma once

#include "archive/output.h"

/* Every block of a stream but the last has at least this many rows, even when memory is short. */
enum {
	WEFT_LEAST_BLOCK_ROWS = 256
};

struct weft_stream {
	char *rows;
	uint32_t used, capacity; /* in rows */
	int64_t number;          /* of the first row in the buffer */
	struct weft_output *output;
	uint32_t table, owner;
	uint32_t writer;                /* as in weft_block */
	struct weft_digester *digester; /* of events and unthinned messages, once it has a block */
};

/* Costs nothing until a row is added. Events and samples go in order of time. */
static inline struct weft_stream weft_stream_open(struct weft_output *output, enum weft_table table,
						  uint32_t owner)
{
	return (struct weft_stream){.output = output, .table = table, .owner = owner};
}

void weft_stream_close(struct weft_stream *stream);

/* Makes room in a full buffer: by growing it or, if that returns false, by flushing it. */
void weft_stream_make_room(struct weft_stream *stream);
bool weft_stream_grow(struct weft_stream *stream);

/* Writes the buffer's rows, of which there must be some, as a block. `sequel` may be NULL. */
void weft_stream_flush(struct weft_stream *stream, struct weft_sequel *sequel);

static inline void *weft_stream_reserve(struct weft_stream *stream, size_t row_size)
{
	if (G_UNLIKELY(stream->used == stream->capacity))
		weft_stream_make_room(stream);
	return stream->rows + stream->used++ * row_size;
}

/* A new row for the caller to fill, valid until the next. */
#define weft_stream_add(stream, type) ((type *)weft_stream_reserve(stream, sizeof(type)))
