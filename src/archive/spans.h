/* Reads a track block by block, each whole in itself. */
#pragma once

#include "archive/archive.h"
#include "archive/store.h"

/* A block accounts for the time from its first span's start to that of the next block. */
typedef struct weft_span_reader {
	const struct weft_archive *archive;
	uint32_t track;
	struct weft_blocks blocks;

	/* Of the block loaded last: */
	struct weft_span *spans;
	uint32_t count;
	int64_t number; /* of spans[0] */
	int64_t from, to;
	GArray *ancestors; /* the weft_long_spans around spans[0], outermost first */

	uint32_t capacity;
} weft_span_reader_t;

struct weft_span_reader weft_span_reader_open(const struct weft_archive *archive, uint32_t track);
void weft_span_reader_close(struct weft_span_reader *reader);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(weft_span_reader_t, weft_span_reader_close)

/* The first block that a window from `time` needs. */
uint32_t weft_span_reader_seek(const struct weft_span_reader *reader, int64_t time);

/* Where a block's share of time ends. */
int64_t weft_span_reader_block_end(const struct weft_span_reader *reader, uint32_t block);

/* Afterwards no span is deeper than its predecessor's child. */
bool weft_span_reader_load(struct weft_span_reader *reader, uint32_t block, GError **error);
