/* The arithmetic half of the codec: rows to small residuals and back, a column at a time. */
#pragma once

#include "archive/codec.h"

enum {
	WEFT_MAX_ROW_SIZE = 256
};

/* Sets the bits of `varying`, a row, that are not the same in all the rows. */
void weft_rows_compare(const void *rows, size_t row_size, uint32_t count, uint8_t *varying);

/* Whether all of a column's residuals must be equal, by what weft_rows_compare() found. */
bool weft_column_constant(const struct weft_column *column, const uint8_t *varying);

/* Fills `residuals`, and returns the seed that stands for the row before the first. */
int64_t weft_column_extract(const struct weft_column *column, const void *rows, size_t row_size,
			    uint32_t count, uint64_t *residuals);

/* The reverse, for columns taken in the schema's order. Changes `residuals`. Fails on a value that
 * the column does not allow. */
bool weft_column_restore(const struct weft_column *column, const struct weft_decoding *decoding,
			 int64_t seed, uint64_t *residuals, void *rows, size_t row_size,
			 uint32_t count);
