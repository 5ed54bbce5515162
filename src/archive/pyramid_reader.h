/* Adds what a track was doing to a mix, at a cost set by the columns. Where spans are dense the
 * answer comes from stored sums over bins no wider than a column; a bin that straddles two is
 * shared in proportion. */
#pragma once

#include "archive/archive.h"
#include "archive/mix.h"

/* With `tiers` 0, one mix gets the innermost spans. Else mixes[d] gets the spans of depth d, for up
 * to WEFT_PYRAMID_DEPTHS mixes of one window. */
bool weft_pyramid_read(const struct weft_archive *archive, uint32_t track, struct weft_mix *mixes,
		       uint32_t tiers, GError **error);

/* How many spans and sums that would decode. Reads no block. */
int64_t weft_pyramid_cost(const struct weft_archive *archive, uint32_t track, int64_t from,
			  int64_t to, uint32_t columns, uint32_t tiers);
