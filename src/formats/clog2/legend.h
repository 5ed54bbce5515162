/* The states and solo events of a log that is being written: one for each region and format. */
#pragma once

#include "formats/clog2/blocks.h"
#include "formats/kit/format.h"

struct weft_clog2_legend;

struct weft_clog2_legend *weft_clog2_legend_new(const struct weft_archive *archive);
void weft_clog2_legend_free(struct weft_clog2_legend *legend);

/* A solo event's id, or a state's start event; its final event is the next. */
int32_t weft_clog2_event_for(struct weft_clog2_legend *legend, bool is_state, uint32_t region,
			     const char *format);

/* Writes the definitions, and counts them. */
void weft_clog2_legend_write(const struct weft_clog2_legend *legend, struct weft_export *export,
			     struct weft_clog2_header header, struct weft_clog2_counts *counts);
