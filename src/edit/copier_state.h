/* What the copier's halves share: local.c copies what lies on one location, and copier.c the
 * traffic. */
#pragma once

#include "archive/message_writer.h"
#include "edit/copier.h"
#include "edit/translator.h"

/* From `old` on, consecutive rows have consecutive numbers from `new` on. */
struct weft_renumbering {
	int64_t old, new, count;
};

struct weft_copier {
	const struct weft_outline *source;
	struct weft_copy_plan plan;
	struct weft_copy_counts *counts;
	struct weft_translator translator;
	int64_t tick_ns;
	GHashTable *span_numbers; /* arrays of weft_renumberings, of each location's first track */
	struct weft_message_writer messages;
	struct weft_stream unmatched[2], collectives;
	GHashTable
		*links; /* a word of 32 bits for each 32 links, with those set that were copied */
	int64_t link_limit;
};

static inline int64_t weft_copier_time(const struct weft_copier *copier, int64_t time)
{
	return CLAMP(time, copier->plan.from, copier->plan.to) / copier->tick_ns;
}

/* WEFT_NO_SPAN for a row that was not copied. */
int64_t weft_renumber(const GArray *numbers, int64_t old);

/* Copies the attributes of the subjects to which `renumber` gives a number. */
bool weft_copy_attributes(struct weft_copier *copier, enum weft_table table, uint32_t owner,
			  uint32_t new_owner,
			  int64_t (*renumber)(const void *context, int64_t subject),
			  const void *context, GError **error);

bool weft_copy_location(struct weft_copier *copier, uint32_t location, GError **error);
