/* What a track was doing in each column of a time window, at a cost set by the columns. */
#pragma once

#include "archive/archive.h"

/* Says that `region` was the innermost open span for `ns` of a column. The calls for one column and
 * region add up, and come in no set order. Time outside every span is not reported. */
typedef void weft_mix_sink(void *context, uint32_t column, uint32_t region, double ns);

/* Divides `from` to `to` into equal columns. Where spans are dense the answer comes from stored
 * sums over bins no wider than a column; a bin that straddles two is shared in proportion. */
bool weft_mix_read(const struct weft_archive *archive, uint32_t track, int64_t from, int64_t to,
		   uint32_t columns, weft_mix_sink *sink, void *context, GError **error);
