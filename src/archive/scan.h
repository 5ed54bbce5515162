/* Reads records in no set order, which is quicker than a cursor and holds only one block. */
#pragma once

#include "archive/archive.h"

typedef void weft_row_sink(void *context, const void *row);

/* Gives the rows that weft_cursor_open() would. For messages of any kind, and collectives. */
bool weft_scan(const struct weft_archive *archive, enum weft_table table, uint32_t owner,
	       int64_t from, int64_t to, weft_row_sink *sink, void *context, GError **error);
