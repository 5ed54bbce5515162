/* Adds up spans by place. */
#pragma once

#include "archive/slice.h"

#include <glib.h>
#include <stdbool.h>

/* Scratch as long as the list of places, which serves slice after slice. */
struct weft_tally *weft_tally_new(void);
void weft_tally_free(struct weft_tally *tally);
void weft_tally_grow(struct weft_tally *tally, uint32_t places, uint32_t regions);

/* The slice's spans and ancestors must lie within its time, and that after the last slice's. */
void weft_tally_add(struct weft_tally *tally, const struct weft_slice *slice);
void weft_tally_add_total(struct weft_tally *tally, const struct weft_total *total);

/* Empties the tally into the caller's array of weft_totals, one to a place that has any figure. */
GArray *weft_tally_take(struct weft_tally *tally);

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
