/* Random archives with enough records for digests, and random questions about them. */
#pragma once

#include "fixture.h"

#include "analysis/window/scope.h"

enum {
	SAMPLE_LOCATIONS = 6,
	SAMPLE_TRACKS = SAMPLE_LOCATIONS + 1, /* location 0 has two, and one track is empty */
	SAMPLE_GROUPS = 4,
	SAMPLE_PLACES = 320,
};

struct sample {
	struct fixture fixture;
	const struct weft_archive *archive;
	GArray *spans[SAMPLE_TRACKS], *events[SAMPLE_LOCATIONS], *messages;
	uint32_t groups[SAMPLE_LOCATIONS];
};

/* The seed also picks the tick, and whether times are small, negative or near 2^60. */
struct sample sample_make(uint32_t seed);
void sample_free(struct sample *sample);

/* Any time of the trace, often that of a record or of a block's edge. */
int64_t sample_time(struct sample *sample);

/* It has the sample's `groups`, which are drawn anew. */
struct weft_scope sample_scope(struct sample *sample);

uint32_t sample_bucket(int64_t value);

static inline int64_t sample_length(const struct weft_span *span)
{
	return (span->end - span->start - span->idle) / span->calls;
}

/* Fails on any fault in the archive's stored sums. */
void sample_check_sums(const struct weft_archive *archive);
