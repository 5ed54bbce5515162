/* The states and solo events of a log that is being written: one for each region and format.
 * MPE gives an end to the oldest open start of its state, so a span inside another of the same gets
 * a further state. */
#pragma once

#include "formats/clog2/blocks.h"
#include "formats/kit/format.h"

struct weft_clog2_legend;

struct weft_clog2_legend *weft_clog2_legend_new(const struct weft_archive *archive);
void weft_clog2_legend_free(struct weft_clog2_legend *legend);

struct weft_clog2_sign {
	int32_t event; /* a solo event's id, or a state's start event; its final event is the next
			*/
	struct weft_clog2_sign **idle, *next; /* the list of those like it that are not in use */
};

/* One that is not in use. It stays the legend's. */
struct weft_clog2_sign *weft_clog2_sign_take(struct weft_clog2_legend *legend, bool is_state,
					     uint32_t region, const char *format);

static inline void weft_clog2_sign_release(struct weft_clog2_sign *sign)
{
	sign->next = *sign->idle;
	*sign->idle = sign;
}

/* Writes the definitions, and counts them. */
void weft_clog2_legend_write(const struct weft_clog2_legend *legend, struct weft_export *export,
			     struct weft_clog2_header header, struct weft_clog2_counts *counts);
