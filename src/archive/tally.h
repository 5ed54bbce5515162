/* Adds up spans by place. */
#pragma once

#include "archive/slice.h"

#include <glib.h>

/* Scratch as long as the list of places, which serves slice after slice. */
struct weft_tally *weft_tally_new(void);
void weft_tally_free(struct weft_tally *tally);
void weft_tally_grow(struct weft_tally *tally, uint32_t places, uint32_t regions);

/* Adds a slice's time to a set of totals. Its spans and ancestors must lie within that time. */
void weft_tally_add(struct weft_tally *tally, const struct weft_slice *slice, GHashTable *totals);

static inline void weft_total_add(struct weft_total *sum, const struct weft_total *total)
{
	sum->calls += total->calls;
	sum->inclusive += total->inclusive;
	sum->region_inclusive += total->region_inclusive;
	sum->exclusive += total->exclusive;
}

/* A set of weft_totals, one to a place. */
GHashTable *weft_totals_new(void);
void weft_totals_add(GHashTable *totals, const struct weft_total *total);

/* The caller's, in order of place. */
GArray *weft_totals_list(GHashTable *totals);
