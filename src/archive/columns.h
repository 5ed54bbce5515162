/* The arithmetic half of the codec: rows to small residuals and back, a column at a time. */
#pragma once

#include "archive/codec.h"

/* Where a stable sort by the low byte of their keys puts the rows. Like rows have like times, so
 * side by side their bytes compress better; keys that share a group cost only some of that gain. */
void weft_rows_group(const uint64_t *keys, uint32_t count, uint32_t *positions);

/* Sets the bits of `varying`, a row, that are not the same in all the rows. */
void weft_rows_compare(const void *rows, size_t row_size, uint32_t count, uint8_t *varying);

/* Whether all of a column's residuals must be equal, by what weft_rows_compare() found. */
bool weft_column_constant(const struct weft_column *column, const uint8_t *varying);

/* Fills `residuals`, and returns the seed that stands for the row before the first. */
int64_t weft_column_extract(const struct weft_column *column, const void *rows, size_t row_size,
			    uint32_t count, uint64_t *residuals);

/* Whether these are values that a column of indices, or of an enumeration, may have. */
bool weft_column_allows(const struct weft_column *column, const struct weft_decoding *decoding,
			const uint64_t *values, uint32_t count);

/* The reverse of extracting all columns. Fails on a value that its column does not allow. */
bool weft_rows_restore(const struct weft_schema *schema, const struct weft_decoding *decoding,
		       const struct weft_unpacked *block, void *rows, uint32_t count);
