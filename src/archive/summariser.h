/* Derives a track's totals and summaries from its stored spans. Tracks may be done at once. */
#pragma once

#include "archive/archive.h"
#include "archive/output.h"

struct weft_summariser *weft_summariser_new(const struct weft_archive *draft,
					    struct weft_output *output, uint32_t spans_per_bin);
bool weft_summariser_run(struct weft_summariser *summariser, uint32_t track, GError **error);

/* Writes the totals over all tracks, frees the summariser, and returns the number of calls. */
int64_t weft_summariser_finish(struct weft_summariser *summariser);
