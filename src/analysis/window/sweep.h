/* Goes through the spans, events or messages of a window, by their digests wherever it can. */
#pragma once

#include "analysis/window/scope.h"
#include "archive/digest.h"
#include "archive/schema.h"

/* A block that has to be decoded. */
struct weft_lead {
	struct weft_block block;
	int64_t longest; /* no record in it that passes the filter lasts longer */
};

struct weft_sweep {
	const struct weft_scope *scope;
	enum weft_table table;
	/* The filter, beside the scope. `places` may be NULL, and the others WEFT_NONE. */
	const bool *places;
	uint32_t sender, receiver, bucket;
};

static inline struct weft_sweep weft_sweep_all(const struct weft_scope *scope,
					       enum weft_table table)
{
	return (struct weft_sweep){scope, table, NULL, WEFT_NONE, WEFT_NONE, WEFT_NONE};
}

static inline uint32_t weft_scope_group(const struct weft_scope *scope, uint32_t location)
{
	return location == WEFT_NONE ? WEFT_NONE : scope->groups[location];
}

static inline bool weft_sweep_passes(const struct weft_sweep *sweep,
				     const struct weft_digest *digest)
{
	if (sweep->bucket != WEFT_NONE && digest->bucket != sweep->bucket)
		return false;
	if (sweep->table != WEFT_MESSAGES)
		return !sweep->places || sweep->places[digest->subject];

	uint32_t sender = weft_scope_group(sweep->scope, digest->subject);
	uint32_t receiver = weft_scope_group(sweep->scope, digest->peer);

	return sender != WEFT_NONE && receiver != WEFT_NONE &&
	       (sweep->sender == WEFT_NONE || sender == sweep->sender) &&
	       (sweep->receiver == WEFT_NONE || receiver == sweep->receiver);
}

/* A record that lies in the window and passes the filter. */
struct weft_match {
	const void *row;
	int64_t number;
	struct weft_digest digest;
};

typedef void weft_match_sink(void *context, const struct weft_match *match);

/* Gives the matches among a block's rows. Inlined so that `sink` is too. */
static inline __attribute__((always_inline)) void
weft_sweep_scan(const struct weft_sweep *sweep, const struct weft_block *block, const char *rows,
		weft_match_sink *sink, void *context)
{
	const struct weft_sweep own = *sweep;
	const int64_t from = own.scope->from, to = own.scope->to;
	const size_t size = weft_schemas[block->table].row_size;
	struct weft_match match;

	for (uint32_t i = 0; i < block->rows; i++) {
		const struct weft_span *span = NULL;

		match.row = rows + i * size;
		match.number = weft_plus(block->number, i);
		if (block->table == WEFT_LONG_SPANS) {
			match.number = weft_row_key(match.row, 0);
			match.row = &((const struct weft_long_span *)match.row)->span;
		}
		if (own.table == WEFT_SPANS)
			span = match.row;

		int64_t start = weft_row_key(match.row, 0);

		if (start <= to && (span ? span->end : start) >= from &&
		    weft_digest_of(own.table, match.row, 0, &match.digest) &&
		    weft_sweep_passes(&own, &match.digest))
			sink(context, &match);
	}
}

/* Returns the caller's array of weft_leads: the blocks that may have a match. */
GArray *weft_sweep_find_leads(const struct weft_sweep *sweep, GError **error);

/* Gives digests that add up to all the matches. It is called by one thread at a time. */
typedef void weft_digest_sink(void *context, const struct weft_digest *digest);

bool weft_sweep_sum(const struct weft_sweep *sweep, weft_digest_sink *sink, void *context,
		    GError **error);

/* Adds the matches to `counts`, by bucket. */
bool weft_sweep_count(const struct weft_sweep *sweep, int64_t counts[WEFT_BUCKETS], GError **error);
