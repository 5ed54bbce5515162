#include "archive/columns.h"

#include "archive/wide.h"

/* All sums here are unsigned, so that they wrap and any value survives. */

static inline uint64_t load(const char *field, unsigned width)
{
	if (width == 1)
		return (uint8_t)*field;
	if (width == 4) {
		int32_t value;

		memcpy(&value, field, sizeof value);
		return (uint64_t)(int64_t)value;
	}
	return (uint64_t)weft_row_key(field, 0);
}

static inline void store(char *field, unsigned width, uint64_t value)
{
	uint32_t narrow = (uint32_t)value;

	if (width == 1)
		*field = (char)value;
	else if (width == 4)
		memcpy(field, &narrow, sizeof narrow);
	else
		memcpy(field, &value, sizeof value);
}

WEFT_WIDE void weft_rows_compare(const void *rows, size_t row_size, uint32_t count,
				 uint8_t *varying)
{
	/* A run of this many rows is a whole number of vectors. */
	enum {
		RUN = 32
	};
	const uint8_t *bytes = rows;
	size_t size = row_size * count, run = MIN(size, row_size * RUN);
	uint8_t changed[RUN * WEFT_MAX_ROW_SIZE];

	memset(changed, 0, run);
	for (size_t at = row_size; at < size; at += run)
		for (size_t i = 0, end = MIN(run, size - at); i < end; i++)
			changed[i] |= bytes[at + i] ^ bytes[at + i - row_size];
	memset(varying, 0, row_size);
	for (size_t at = 0; at < run; at += row_size)
		for (size_t i = 0; i < row_size; i++)
			varying[i] |= changed[at + i];
}

bool weft_column_constant(const struct weft_column *column, const uint8_t *varying)
{
	const char *row = (const char *)varying;

	if (column->coding == WEFT_SPAN_START || load(row + column->offset, column->width))
		return false;
	return column->coding == WEFT_PLAIN || column->coding == WEFT_DELTA ||
	       !load(row + column->base, column->width);
}

static int64_t extract_span_starts(const struct weft_span *spans, uint32_t count, uint64_t *gaps)
{
	gaps[0] = 0;
	for (uint32_t i = 1; i < count; i++) {
		const struct weft_span *previous = &spans[i - 1];

		gaps[i] = (uint64_t)spans[i].start - (uint64_t)(spans[i].depth > previous->depth
									? previous->start
									: previous->end);
	}
	return spans[0].start;
}

/* Until now each span's `end` has held its duration. */
static void restore_span_times(struct weft_span *spans, uint32_t count, uint64_t start,
			       const uint64_t *gaps, uint64_t scale)
{
	uint64_t end = start;
	uint32_t depth = 0;

	for (uint32_t i = 0; i < count; i++) {
		start = (spans[i].depth > depth ? start : end) + gaps[i] * scale;
		end = start + (uint64_t)spans[i].end;
		depth = spans[i].depth;
		spans[i].start = (int64_t)start;
		spans[i].end = (int64_t)end;
	}
}

/* Inlined for each width, which takes the choice out of the loops. */
static inline __attribute__((always_inline)) int64_t extract(const struct weft_column *column,
							     unsigned width, const char *row,
							     size_t row_size, uint32_t count,
							     uint64_t *residuals)
{
	const char *field = row + column->offset, *base = row + column->base;
	uint64_t seed = column->coding == WEFT_DELTA ? load(field, width) : 0, previous = seed;

	if (column->coding == WEFT_PLAIN) {
#pragma GCC unroll 4
		for (size_t i = 0; i < count; i++)
			residuals[i] = load(field + i * row_size, width);
	} else if (column->coding == WEFT_DELTA) {
#pragma GCC unroll 4
		for (size_t i = 0; i < count; i++) {
			uint64_t value = load(field + i * row_size, width);

			residuals[i] = value - previous;
			previous = value;
		}
	} else {
#pragma GCC unroll 4
		for (size_t i = 0; i < count; i++)
			residuals[i] = load(field + i * row_size, width) -
				       load(base + i * row_size, width);
	}
	return (int64_t)seed;
}

int64_t weft_column_extract(const struct weft_column *column, const void *rows, size_t row_size,
			    uint32_t count, uint64_t *residuals)
{
	if (column->coding == WEFT_SPAN_START)
		return extract_span_starts(rows, count, residuals);
	if (column->width == 8)
		return extract(column, 8, rows, row_size, count, residuals);
	if (column->width == 4)
		return extract(column, 4, rows, row_size, count, residuals);
	return extract(column, 1, rows, row_size, count, residuals);
}

static inline __attribute__((always_inline)) void
restore(const struct weft_column *column, unsigned width, uint64_t scale, uint64_t previous,
	uint64_t *values, char *row, size_t row_size, uint32_t count)
{
	char *field = row + column->offset, *base = row + column->base;

	if (column->coding == WEFT_DELTA) {
#pragma GCC unroll 4
		for (size_t i = 0; i < count; i++) {
			values[i] = previous += values[i] * scale;
			store(field + i * row_size, width, previous);
		}
	} else if (column->coding == WEFT_RELATIVE) {
#pragma GCC unroll 4
		for (size_t i = 0; i < count; i++) {
			values[i] = load(base + i * row_size, width) + values[i] * scale;
			store(field + i * row_size, width, values[i]);
		}
	} else {
#pragma GCC unroll 4
		for (size_t i = 0; i < count; i++)
			store(field + i * row_size, width, values[i] * scale);
	}
}

WEFT_WIDE static bool within(const uint64_t *values, uint32_t count, uint32_t limit, bool optional)
{
	unsigned beyond = 0;

	/* WEFT_NONE wraps to 0. */
	for (size_t i = 0; i < count; i++)
		beyond |= (uint32_t)values[i] + optional >= limit + optional;
	return !beyond;
}

bool weft_column_restore(const struct weft_column *column, const struct weft_decoding *decoding,
			 int64_t seed, uint64_t *residuals, void *rows, size_t row_size,
			 uint32_t count)
{
	uint64_t scale = column->time ? (uint64_t)decoding->tick_ns : 1;
	uint64_t previous = (uint64_t)seed * scale;

	if (column->coding == WEFT_SPAN_START)
		restore_span_times(rows, count, previous, residuals, scale);
	else if (column->width == 8)
		restore(column, 8, scale, previous, residuals, rows, row_size, count);
	else if (column->width == 4)
		restore(column, 4, 1, previous, residuals, rows, row_size, count);
	else
		restore(column, 1, 1, previous, residuals, rows, row_size, count);

	if (column->table)
		return within(residuals, count, decoding->counts[column->table - 1],
			      column->optional);
	return !column->values || within(residuals, count, column->values, false);
}
