/* Turns a block of rows into compressed columns, and back. */
#pragma once

#include "archive/schema.h"

#include <glib.h>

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

/* Fills `count` rows. Returns the end of the block, or NULL if it is not a valid one. */
const uint8_t *weft_codec_decode(const struct weft_schema *schema,
				 const struct weft_decoding *decoding, const uint8_t *bytes,
				 const uint8_t *end, void *rows, uint32_t count);
