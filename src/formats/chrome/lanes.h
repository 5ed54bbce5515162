/* Lays one actor's spans, which come in order of their starts, on as many lanes as it takes for
 * them to nest. */
#pragma once

#include "archive/track_writer.h"
#include "formats/chrome/actors.h"
#include "formats/chrome/records.h"

struct weft_chrome_lane;

struct weft_chrome_lanes {
	struct weft_builder *builder;
	struct weft_chrome_actor *actor;
	struct weft_chrome_lane *first; /* a thread's own; NULL until needed */
	/* The further ones, for async spans and those that overlap, each a location of its own.
	 * All NULL until needed. */
	GPtrArray *further;
	GHashTable *by_group; /* those that are busy */
	GArray *busy, *idle;  /* heaps, by end and by number */
};

struct weft_chrome_laid {
	int64_t number; /* on the first track, or WEFT_NO_SPAN */
	uint32_t depth;
	bool needed_lane;
};

struct weft_chrome_laid weft_chrome_lanes_add(struct weft_chrome_lanes *lanes, int64_t start,
					      const struct weft_chrome_span *span,
					      struct weft_chrome_attributes attributes);

/* The innermost span of the first track that includes `time`, or WEFT_NO_SPAN. */
int64_t weft_chrome_lanes_around(struct weft_chrome_lanes *lanes, int64_t time);

/* Also notes in the actor how many spans its first track has. */
void weft_chrome_lanes_close(struct weft_chrome_lanes *lanes);
