/* Sums a track's blocks of spans into its summaries. */
#pragma once

#include "archive/output.h"
#include "archive/slice.h"

/* Scratch for adding up one bin, with a place for each region. It is all zeros between calls, so
 * that tracks can share it. */
struct weft_bin_sums {
	int64_t *ns;
	uint32_t *regions; /* whose sums are not 0 */
};

struct weft_pyramid_writer *weft_pyramid_writer_new(struct weft_output *output, uint32_t track,
						    uint32_t spans_per_bin);

/* Slices come in order. The writer is freed with the last. */
void weft_pyramid_writer_add(struct weft_pyramid_writer *writer, const struct weft_slice *slice,
			     bool is_last, struct weft_bin_sums sums);
