#include "archive/columns.h"

#include "archive/wide.h"

enum {
	GROUPS = 256,
	/* A counter waits for its last change, so this many parts of a block are counted in step.
	 */
	WAYS = 4,
	TILE = 256, /* rows, which stay in the nearest cache while their columns are restored */
};

static inline __attribute__((always_inline)) void group(const uint64_t *restrict keys, size_t count,
							size_t ways, uint32_t *restrict positions)
{
	uint32_t starts[WAYS][GROUPS], total = 0;
	/* Parts a power of two apart would compete for the same lines of the cache. */
	size_t part = count / ways - (ways > 1 ? 24 : 0);

	memset(starts, 0, ways * sizeof *starts);
	for (size_t i = 0; i < part; i++)
		for (size_t way = 0; way < ways; way++)
			starts[way][keys[way * part + i] % GROUPS]++;
	for (size_t i = ways * part; i < count; i++)
		starts[ways - 1][keys[i] % GROUPS]++;
	for (unsigned key = 0; key < GROUPS; key++) {
		for (size_t way = 0; way < ways; way++) {
			uint32_t size = starts[way][key];

			starts[way][key] = total;
			total += size;
		}
	}
	for (size_t i = 0; i < part; i++)
		for (size_t way = 0; way < ways; way++)
			positions[way * part + i] = starts[way][keys[way * part + i] % GROUPS]++;
	for (size_t i = ways * part; i < count; i++)
		positions[i] = starts[ways - 1][keys[i] % GROUPS]++;
}

void weft_rows_group(const uint64_t *keys, uint32_t count, uint32_t *positions)
{
	if (count < WAYS * GROUPS)
		group(keys, count, 1, positions);
	else
		group(keys, count, WAYS, positions);
}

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
static void restore_span_times(struct weft_span *spans, uint32_t count, uint64_t seed,
			       const uint64_t *gaps, uint64_t scale, bool is_first)
{
	uint64_t start = is_first ? seed : (uint64_t)spans[-1].start;
	uint64_t end = is_first ? seed : (uint64_t)spans[-1].end;
	uint32_t depth = is_first ? 0 : spans[-1].depth;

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

bool weft_column_allows(const struct weft_column *column, const struct weft_decoding *decoding,
			const uint64_t *values, uint32_t count)
{
	if (column->table)
		return within(values, count, decoding->counts[column->table - 1], column->optional);
	return !column->values || within(values, count, column->values, false);
}

static bool restore_column(const struct weft_column *column, const struct weft_decoding *decoding,
			   int64_t seed, uint64_t *residuals, char *rows, size_t row_size,
			   uint32_t count, bool is_first)
{
	uint64_t scale = column->time ? (uint64_t)decoding->tick_ns : 1;
	uint64_t previous = is_first ? (uint64_t)seed * scale
				     : load(rows - row_size + column->offset, column->width);

	if (column->coding == WEFT_SPAN_START)
		restore_span_times((void *)rows, count, previous, residuals, scale, is_first);
	else if (column->width == 8)
		restore(column, 8, scale, previous, residuals, rows, row_size, count);
	else if (column->width == 4)
		restore(column, 4, 1, previous, residuals, rows, row_size, count);
	else
		restore(column, 1, 1, previous, residuals, rows, row_size, count);
	return column->coding == WEFT_PLAIN ||
	       weft_column_allows(column, decoding, residuals, count);
}

WEFT_WIDE static void fetch(struct weft_residuals column, const uint32_t *positions, size_t first,
			    size_t count, uint64_t *restrict residuals)
{
	if (!column.mask) {
		for (size_t i = 0; i < count; i++)
			residuals[i] = column.values[0];
	} else if (positions) {
#pragma GCC unroll 4
		for (size_t i = 0; i < count; i++)
			residuals[i] = column.values[positions[first + i]];
	} else {
		memcpy(residuals, column.values + first, count * sizeof *residuals);
	}
}

bool weft_rows_restore(const struct weft_schema *schema, const struct weft_decoding *decoding,
		       const struct weft_unpacked *block, void *rows, uint32_t count)
{
	uint64_t residuals[TILE];

	for (size_t first = 0; first < count; first += TILE) {
		uint32_t size = MIN(TILE, count - first);

		for (uint32_t i = 0; i < schema->column_count; i++) {
			fetch(block->columns[i], i ? block->positions : NULL, first, size,
			      residuals);
			if (!restore_column(&schema->columns[i], decoding, block->columns[i].seed,
					    residuals, (char *)rows + first * schema->row_size,
					    schema->row_size, size, first == 0))
				return false;
		}
	}
	return true;
}
