/* Sums of spans, events or messages, which answer for many blocks without a look at them. */
#pragma once

#include "archive/file.h"

#include <glib.h>
#include <stdbool.h>

static inline enum weft_table weft_digest_table(enum weft_table records)
{
	return records == WEFT_SPANS    ? WEFT_SPAN_DIGESTS
	       : records == WEFT_EVENTS ? WEFT_EVENT_DIGESTS
					: WEFT_MESSAGE_DIGESTS;
}

static inline uint32_t weft_bucket_of(int64_t value)
{
	return (WEFT_BUCKETS - 1) ^ (uint32_t)__builtin_clzll(2 * (uint64_t)MAX(value, 0) + 1);
}

/* These wrap, so that absurd times and sizes in a file do no harm. */
static inline int64_t weft_plus(int64_t a, int64_t b)
{
	return (int64_t)((uint64_t)a + (uint64_t)b);
}

static inline int64_t weft_minus(int64_t a, int64_t b)
{
	return (int64_t)((uint64_t)a - (uint64_t)b);
}

static inline struct weft_digest weft_digest_of_span(const struct weft_span *span)
{
	int64_t length = weft_minus(weft_minus(span->end, span->start), span->idle);

	if (G_UNLIKELY(span->calls > 1))
		length /= span->calls;
	return (struct weft_digest){.count = span->calls,
				    .longest = length,
				    .subject = span->place,
				    .bucket = weft_bucket_of(length)};
}

static inline struct weft_digest weft_digest_of_message(const struct weft_message *message)
{
	int64_t ns = weft_minus(message->receive_time, message->send_time);

	return (struct weft_digest){.count = 1,
				    .longest = ns,
				    .bytes = message->bytes,
				    .ns = ns,
				    .subject = message->send.post_location,
				    .peer = message->receive.done_location,
				    .bucket = weft_bucket_of(message->bytes)};
}

/* The digest of one of a block's rows. False for a long span, whose length the block lacks. */
static inline bool weft_digest_of(enum weft_table table, const void *rows, uint32_t index,
				  struct weft_digest *digest)
{
	if (table == WEFT_SPANS) {
		const struct weft_span *span = (const struct weft_span *)rows + index;

		*digest = weft_digest_of_span(span);
		return !(span->flags & WEFT_SPAN_LONG);
	}
	if (table == WEFT_EVENTS)
		*digest = (struct weft_digest){
			.count = 1, .subject = ((const struct weft_event *)rows)[index].place};
	else
		*digest = weft_digest_of_message((const struct weft_message *)rows + index);
	return true;
}

static inline struct weft_total weft_digest_total(const struct weft_digest *digest)
{
	return (struct weft_total){digest->count, digest->ns,
				   weft_minus(digest->ns, digest->nested),
				   weft_minus(digest->ns, digest->inner), digest->subject};
}

/* Digests, one to a subject, peer and bucket. All zero is an empty set. */
typedef struct weft_digest_set {
	struct weft_digest *rows;
	uint32_t count, capacity;
	uint32_t *slots; /* a hash table of indices into `rows`, plus 1 */
	uint32_t mask;
} weft_digest_set_t;

void weft_digest_set_clear(struct weft_digest_set *set);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(weft_digest_set_t, weft_digest_set_clear)

void weft_digest_set_add(struct weft_digest_set *set, const struct weft_digest *digest);
void weft_digest_set_add_block(struct weft_digest_set *set, enum weft_table table, const void *rows,
			       uint32_t count);

/* Adds weft_totals. */
void weft_digest_set_add_totals(struct weft_digest_set *set, const GArray *totals);

/* Puts the rows in the order in which they are stored. Nothing may be added afterwards. */
void weft_digest_set_sort(struct weft_digest_set *set);
