/* Turns a block of rows into compressed columns, and back. */
#pragma once

#include "archive/schema.h"

#include <glib.h>

enum {
	WEFT_MAX_ROW_SIZE = 256
};

/* Returns bytes that are the calling thread's, and valid until it encodes again. */
const uint8_t *weft_codec_encode(const struct weft_schema *schema, const void *rows, uint32_t count,
				 uint32_t *size);

/* What decoded rows are held to and scaled by. */
struct weft_decoding {
	uint32_t counts[WEFT_DEFINITION_TABLES];
	int64_t tick_ns;
};

/* The decoder may read this far past the end of its input. */
enum {
	WEFT_CODEC_SLACK = 32
};

/* One column of a block, before its coding is undone. */
struct weft_residuals {
	const uint64_t *values;
	int64_t seed;
	uint32_t mask; /* 0 where one value stands for all */
};

/* A block for loops that have no use for whole rows. It is the calling thread's, and valid until
 * that uses the codec again. Indices in plain columns have been checked. */
struct weft_unpacked {
	/* Where each row is in all columns but the first; NULL if the table is not grouped. */
	const uint32_t *positions;
	struct weft_residuals columns[WEFT_MAX_ROW_SIZE / sizeof(uint32_t)];
};

static inline uint64_t weft_residual(struct weft_residuals column, uint32_t position)
{
	return column.values[position & column.mask];
}

/* Returns the end of the block, or NULL if it is not a valid one. */
const uint8_t *weft_codec_unpack(const struct weft_schema *schema,
				 const struct weft_decoding *decoding, const uint8_t *bytes,
				 const uint8_t *end, struct weft_unpacked *block, uint32_t count);

/* The same, but fills `count` rows. */
const uint8_t *weft_codec_decode(const struct weft_schema *schema,
				 const struct weft_decoding *decoding, const uint8_t *bytes,
				 const uint8_t *end, void *rows, uint32_t count);
