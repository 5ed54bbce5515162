/* Finds spans, instant events or messages, in order of time. It passes over what the archive's
 * digests rule out, so a step is quick at any size. */
#pragma once

#include "analysis/window/scope.h"

enum weft_item_kind {
	WEFT_ITEM_NONE,
	WEFT_ITEM_SPAN,
	WEFT_ITEM_EVENT,
	WEFT_ITEM_MESSAGE,
};

/* Names one record. Items are ordered by these fields in turn. */
struct weft_item {
	int64_t time; /* at which it begins */
	enum weft_item_kind kind;
	uint32_t owner; /* a span's track, an event's location, or a message's sender */
	int64_t number; /* of a span or an event; of a message, weft_message_mark() */
};

/* Tells apart the messages of one sender and time. It is not negative. */
int64_t weft_message_mark(const struct weft_message *message);

/* What matches agrees with the figures of times.h and traffic.h for the same scope. */
struct weft_query {
	struct weft_scope scope;
	bool messages;             /* instead of spans and events */
	const bool *places;        /* of spans and events: by place, or NULL for all */
	uint32_t sender, receiver; /* of messages: groups, or WEFT_NONE for any */
	uint32_t bucket; /* of a span's length or a message's size; or WEFT_NONE. No event has one.
			  */
};

/* A folded run counts as its calls. */
bool weft_search_count(const struct weft_query *query, int64_t *count, GError **error);

/* Replaces `item`, which need not exist, by the nearest match after or before it, or by one of
 * WEFT_ITEM_NONE. */
bool weft_search_step(const struct weft_query *query, bool forward, struct weft_item *item,
		      GError **error);

/* The first of the matches that last longest, or an item of WEFT_ITEM_NONE. */
bool weft_search_longest(const struct weft_query *query, struct weft_item *item, GError **error);
