/* Counts losses that several formats have in common. */
#pragma once

#include "formats/kit/format.h"

/* For a format that cannot say which traces a trace was merged from. */
void weft_export_lose_parts(struct weft_export *export);

/* For a format that says nothing about the run as a whole: the rest of the overview, but for
 * `complete`, and the warnings. */
void weft_export_lose_facts(struct weft_export *export);

/* For a format in which a location lives from its first record to its last. */
struct weft_life {
	int64_t start, end;
};

/* One for each location, with no record yet. The caller frees them. */
struct weft_life *weft_lives_new(const struct weft_archive *archive);

static inline void weft_life_stretch(struct weft_life *life, int64_t time)
{
	life->start = MIN(life->start, time);
	life->end = MAX(life->end, time);
}

/* Stretches the lives over those inside them, and counts the ones that differ from the trace's. */
void weft_export_lose_lives(struct weft_export *export, struct weft_life *lives);

/* A walk gives these with the sends, and so never those of an unmatched receive. */
int64_t weft_link_attribute_count(const struct weft_archive *archive);
