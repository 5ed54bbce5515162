/* Sums a track's blocks of spans into its summaries. */
#pragma once

#include "archive/output.h"
#include "archive/spans.h"

/* Serves any number of tracks, one after another. */
struct weft_pyramid_writer *weft_pyramid_writer_new(struct weft_output *output, uint32_t regions,
						    uint32_t spans_per_bin);
void weft_pyramid_writer_free(struct weft_pyramid_writer *writer);

/* Takes the block that the reader has loaded. Blocks come in order, and the last ends the track. */
void weft_pyramid_writer_add(struct weft_pyramid_writer *writer,
			     const struct weft_span_reader *reader, uint32_t block);
