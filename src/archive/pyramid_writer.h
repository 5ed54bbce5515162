/* Sums a track's blocks of spans into its pyramids. */
#pragma once

#include "archive/bins.h"
#include "archive/slice.h"

struct weft_pyramid_writer *weft_pyramid_writer_new(struct weft_output *output, uint32_t track,
						    uint32_t spans_per_bin);

/* Slices come in order, and `sums` has a place for each region. The writer is freed with the last.
 */
void weft_pyramid_writer_add(struct weft_pyramid_writer *writer, const struct weft_slice *slice,
			     bool is_last, struct weft_bin_sums sums);
