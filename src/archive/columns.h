/* The arithmetic half of the codec: rows to small residuals and back, a column at a time. */
#pragma once

#include "archive/codec.h"

/* Fills `residuals`, and returns the seed that stands for the row before the first. */
int64_t weft_column_extract(const struct weft_column *column, const void *rows, size_t row_size,
			    uint32_t count, uint64_t *residuals);

/* The reverse, for columns taken in the schema's order. Changes `residuals`. Fails on a value that
 * the column does not allow. */
bool weft_column_restore(const struct weft_column *column, const struct weft_decoding *decoding,
			 int64_t seed, uint64_t *residuals, void *rows, size_t row_size,
			 uint32_t count);
