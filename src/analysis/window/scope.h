/* The part of a trace that a question is about. */
#pragma once

#include "archive/archive.h"

struct weft_scope {
	const struct weft_archive *archive;
	int64_t from, to; /* both included */
	/* By location: the group that it counts for, such as its rank; WEFT_NONE leaves it out. */
	const uint32_t *groups;
	uint32_t group_count;
	const bool *tracks; /* by track, those of its locations that count; NULL for all */
};

static inline uint32_t weft_scope_track_group(const struct weft_scope *scope, uint32_t track)
{
	return scope->tracks && !scope->tracks[track]
		       ? WEFT_NONE
		       : scope->groups[scope->archive->tracks[track].location];
}
