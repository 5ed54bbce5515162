/* The course of one counter on one location, at a cost set by the columns. A value holds from its
 * sample until the next, and the last one until the location ends. */
#pragma once

#include "archive/archive.h"

struct weft_extent {
	double least, greatest;
};

/* Divides `from` to `to` into equal columns, and widens each one's extent to take in the finite
 * values that held during it. Where samples are dense, a value may also widen the next column if
 * it held within half a column of that. */
bool weft_series_read(const struct weft_archive *archive, const struct weft_series *series,
		      int64_t from, int64_t to, uint32_t columns, struct weft_extent *extents,
		      GError **error);

/* The sample that holds at `time`. Its key is WEFT_NONE where there is none. */
bool weft_series_find(const struct weft_archive *archive, const struct weft_series *series,
		      int64_t time, struct weft_sample *sample, GError **error);

/* The order of the archive's list of weft_series. */
int weft_series_compare(const void *a, const void *b);
