/* Derives each track's totals, digests and summaries from its blocks, as they are written. */
#pragma once

#include "archive/builder.h"
#include "archive/output.h"

struct weft_summariser *weft_summariser_new(struct weft_builder *builder, int64_t tick_ns);
void weft_summariser_free(struct weft_summariser *summariser);

/* Once all tracks have ended: writes the totals over them, and fills in `calls` and
 * `spans_per_bin`. False if the totals are too large to hold. */
bool weft_summariser_finish(struct weft_summariser *summariser, struct weft_overview *overview);

/* Freed with the track's last block. */
struct weft_track_sums *weft_track_sums_new(struct weft_summariser *summariser, uint32_t track);

/* What must follow the writing of the track's next block, which lasts until `to`. It takes the
 * array of weft_long_spans around the block's first span. There and in the block, WEFT_SPAN_LONG
 * marks what is still open at `to`. */
struct weft_sequel *weft_track_sums_next(struct weft_track_sums *sums, GArray *ancestors,
					 int64_t to, bool is_last);
