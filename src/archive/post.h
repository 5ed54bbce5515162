/* Takes one process's sends and receives as they are posted and, in any order, completed; and
 * passes them to the spool in the order of posting, which is the order that pairs them. */
#pragma once

#include "archive/end.h"
#include "archive/spool.h"

typedef uint64_t weft_ticket; /* never 0 */

struct weft_post {
	struct weft_end *ring; /* tickets `first` to `next` - 1, at ticket & mask */
	weft_ticket first, next, mask;
	uint64_t pending;
	GHashTable
		*late; /* ends that were pending for so long that the ring went on without them */
	struct weft_spool_writer *writer;
};

struct weft_post weft_post_open(struct weft_spool *spool);

/* Every ticket must have been settled. */
void weft_post_close(struct weft_post *post);

void weft_post_make_room(struct weft_post *post);
struct weft_end *weft_post_find_late(struct weft_post *post, weft_ticket ticket);

/* A new end, for the caller to fill in; its flags are only to be added to. The communicator and the
 * receiver are final from the next call on; all else may change until the end is settled. */
static inline struct weft_end *weft_post_add(struct weft_post *post, weft_ticket *ticket)
{
	if (G_UNLIKELY(post->next - post->first > post->mask))
		weft_post_make_room(post);

	struct weft_end *end = &post->ring[post->next & post->mask];

	end->flags = WEFT_END_PENDING;
	post->pending++;
	*ticket = post->next++;
	return end;
}

/* An end that is not settled yet, to change. Valid until the next is added. */
static inline struct weft_end *weft_post_find(struct weft_post *post, weft_ticket ticket)
{
	return G_LIKELY(ticket >= post->first) ? &post->ring[ticket & post->mask]
					       : weft_post_find_late(post, ticket);
}

void weft_post_settle_late(struct weft_post *post, weft_ticket ticket);

static inline void weft_post_settle(struct weft_post *post, weft_ticket ticket)
{
	if (G_UNLIKELY(ticket < post->first)) {
		weft_post_settle_late(post, ticket);
		return;
	}
	post->ring[ticket & post->mask].flags &= ~(uint32_t)WEFT_END_PENDING;
	post->pending--;
}
