/* Reads the records of an archive, in memory that does not depend on their number. */
#pragma once

#include "archive/archive.h"

#define WEFT_EARLIEST INT64_MIN
#define WEFT_LATEST INT64_MAX

struct weft_cursor;

/* Gives the rows of one owner that touch the times `from` to `to`, both included, in order of their
 * first field: start, send time or subject (the last is then what `from` and `to` bound). Spans
 * come in the order of their numbers. Totals have no time, and all come. */
struct weft_cursor *weft_cursor_open(const struct weft_archive *archive, enum weft_table table,
				     uint32_t owner, int64_t from, int64_t to);

/* The next row, valid until the next call. NULL at the end, or on damage. */
const void *weft_cursor_next(struct weft_cursor *cursor);

/* The number of the span or event that came last. */
int64_t weft_cursor_number(const struct weft_cursor *cursor);

/* Frees the cursor, and fails if it met damage. */
bool weft_cursor_close(struct weft_cursor *cursor, GError **error);

/* How many rows such a cursor would decode: an upper bound on what it gives. Reads no block. */
int64_t weft_cursor_cost(const struct weft_archive *archive, enum weft_table table, uint32_t owner,
			 int64_t from, int64_t to);

/* Whether any location has a gap. Reads no block. */
bool weft_archive_has_gaps(const struct weft_archive *archive);

/* Fetches one span by its number. This decodes a block, so it is for few spans. */
bool weft_span_find(const struct weft_archive *archive, uint32_t track, int64_t number,
		    struct weft_span *span, GError **error);
