/* Adds up the spans of a track by place. */
#pragma once

#include "archive/archive.h"

struct weft_tally *weft_tally_new(const struct weft_archive *archive);
void weft_tally_free(struct weft_tally *tally);

/* Takes a track's spans from its first, in order. */
void weft_tally_add(struct weft_tally *tally, const struct weft_span *spans, uint32_t count);

/* Gives the weft_totals so far, by place, and starts afresh. They are the caller's. */
GArray *weft_tally_take(struct weft_tally *tally);
