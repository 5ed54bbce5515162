/* Writes the preamble, blocks and table of a merged CLOG2 file. */
#pragma once

#include "formats/clog2/layout.h"
#include "formats/kit/sink.h"

struct weft_clog2_counts {
	uint32_t ranks, threads, states, solo_events;
};

void weft_clog2_blocks_begin(struct weft_sink *sink);

/* Reads only the bytes of the record's type. Records come in order of time. */
void weft_clog2_put(struct weft_sink *sink, const void *record);

/* `table` holds weft_clog2_table_entry. */
void weft_clog2_blocks_end(struct weft_sink *sink, struct weft_clog2_counts counts,
			   const GArray *table);
