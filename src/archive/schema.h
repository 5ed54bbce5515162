/* Describes each table's row, so that one codec stores them all. */
#pragma once

#include "archive/model.h"

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

/* What is subtracted from a value before it is stored. */
enum weft_coding {
	WEFT_PLAIN,
	WEFT_DELTA,      /* the previous row's value */
	WEFT_RELATIVE,   /* the same row's value in `base`, an earlier column of the same width */
	WEFT_SPAN_START, /* the previous span's start if that is the parent, else its end */
	WEFT_SPAN_END,   /* the span's start */
};

struct weft_column {
	uint8_t offset;
	uint8_t width; /* 1, 4 or 8 bytes, taken as signed */
	uint8_t coding;
	uint8_t base;
	bool time;      /* stored in ticks */
	bool optional;  /* may be WEFT_NONE */
	uint8_t table;  /* the table that it indexes, plus 1; or 0 */
	uint8_t values; /* how many an enumeration has; or 0 */
};

enum weft_order {
	WEFT_UNORDERED,
	WEFT_BY_TIME,
	WEFT_BY_NUMBER,
};

struct weft_schema {
	const char *name;
	const struct weft_column *columns;
	uint32_t column_count;
	uint32_t row_size;
	/* An ordered row covers the keys between its first field and the field at `last`. */
	enum weft_order order;
	uint8_t last;
	/* The other columns are stored grouped by the first, which says what a row is like. */
	bool grouped;
};

extern const struct weft_schema weft_schemas[WEFT_TABLES];

/* The rows of a block fit a core's cache, and are few enough to decode for a single look. */
enum {
	WEFT_BLOCK_BYTES = 8192 * sizeof(struct weft_span)
};

static inline uint32_t weft_schema_block_rows(const struct weft_schema *schema)
{
	return WEFT_BLOCK_BYTES / schema->row_size;
}

static inline int64_t weft_row_key(const void *row, size_t offset)
{
	int64_t key;

	memcpy(&key, (const char *)row + offset, sizeof key);
	return key;
}

/* A message between unaligned clocks may end before it starts, so the two are sorted here. */
static inline void weft_row_range(const struct weft_schema *schema, const void *row, int64_t *first,
				  int64_t *last)
{
	int64_t a = weft_row_key(row, 0), b = weft_row_key(row, schema->last);

	*first = a < b ? a : b;
	*last = a < b ? b : a;
}
