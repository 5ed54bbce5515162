#include "archive/post.h"

enum {
	FIRST_SIZE = 64,
	PATIENCE = 4096
};

struct late {
	weft_ticket ticket;
	uint64_t offset;
	struct weft_end end;
};

struct weft_post weft_post_open(struct weft_spool *spool)
{
	return (struct weft_post){
		.ring = g_new(struct weft_end, FIRST_SIZE),
		.first = 1,
		.next = 1,
		.mask = FIRST_SIZE - 1,
		.late = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, g_free),
		.writer = weft_spool_writer_new(spool)};
}

/* Keeps a pending end's place in the order with a stand-in, so that one request that stays open for
 * a whole run does not hold every later one in memory. */
static void leave_behind(struct weft_post *post, const struct weft_end *end)
{
	struct late *late = g_new(struct late, 1);
	struct weft_end stand_in = *end;

	*late = (struct late){post->first, weft_spool_reserve_late(post->writer), *end};
	g_hash_table_insert(post->late, &late->ticket, late);
	stand_in.flags = WEFT_END_LATE;
	stand_in.bytes = (int64_t)late->offset;
	weft_spool_put(post->writer, &stand_in, 1);
	post->pending--;
}

static void drain(struct weft_post *post)
{
	while (post->first < post->next) {
		const struct weft_end *end = &post->ring[post->first & post->mask];
		size_t most =
			MIN(post->next - post->first, post->mask + 1 - (post->first & post->mask));
		size_t settled = 0;

		while (settled < most && !(end[settled].flags & (WEFT_END_PENDING | WEFT_END_VOID)))
			settled++;
		if (settled > 0) {
			weft_spool_put(post->writer, end, settled);
		} else if (end->flags & WEFT_END_PENDING) {
			if (post->next - post->first <= PATIENCE + 4 * post->pending)
				break;
			leave_behind(post, end);
		}
		post->first += MAX(settled, 1);
	}
}

void weft_post_make_room(struct weft_post *post)
{
	drain(post);
	if (post->next - post->first <= post->mask / 2)
		return;

	weft_ticket mask = 2 * post->mask + 1;
	struct weft_end *ring = g_new(struct weft_end, mask + 1);

	for (weft_ticket ticket = post->first; ticket < post->next; ticket++)
		ring[ticket & mask] = post->ring[ticket & post->mask];
	g_free(post->ring);
	post->ring = ring;
	post->mask = mask;
}

struct weft_end *weft_post_find_late(struct weft_post *post, weft_ticket ticket)
{
	return &((struct late *)g_hash_table_lookup(post->late, &ticket))->end;
}

void weft_post_settle_late(struct weft_post *post, weft_ticket ticket)
{
	struct late *late = g_hash_table_lookup(post->late, &ticket);

	late->end.flags &= ~(uint32_t)WEFT_END_PENDING;
	weft_spool_put_late(post->writer, late->offset, &late->end);
	g_hash_table_remove(post->late, &ticket);
}

void weft_post_close(struct weft_post *post)
{
	drain(post);
	g_assert(post->first == post->next && g_hash_table_size(post->late) == 0);
	weft_spool_writer_free(post->writer);
	g_hash_table_unref(post->late);
	g_free(post->ring);
}
