/* The totals of each track within a window, which profiles and times are made of. */
#pragma once

#include "analysis/window/scope.h"
#include "archive/spans.h"
#include "archive/tally.h"

struct weft_track_totals {
	uint32_t track, group;
	bool ends_group;
	bool is_first;  /* of its location's tracks in the scope; the later ones describe the same
			   time */
	int64_t life;   /* of its location within the window, for the first track; else 0 */
	GArray *totals; /* weft_totals, one to a place */
};

typedef void weft_track_totals_sink(void *context, const struct weft_track_totals *track);

/* Gives the scope's tracks in order of group, on the calling thread. */
bool weft_track_totals_read(const struct weft_scope *scope, weft_track_totals_sink *sink,
			    void *context, GError **error);

/* Adds what one block of a track accounts for within a window. With `opens`, the spans around the
 * block's first count as calls. */
bool weft_block_tally(struct weft_span_reader *reader, uint32_t block, int64_t from, int64_t to,
		      bool opens, struct weft_tally *tally, GError **error);

/* With room for all of an archive's places. */
struct weft_tally *weft_tally_for(const struct weft_archive *archive);
