#include "archive/digest.h"

#include "archive/order.h"

#include <stdlib.h>

enum {
	FIRST_CAPACITY = 32,
	SLOTS_PER_ROW = 8, /* sparse, since each collision is a mispredicted branch */
};

void weft_digest_set_clear(struct weft_digest_set *set)
{
	g_free(set->rows);
	g_free(set->slots);
	*set = (struct weft_digest_set){0};
}

/* The slot that has the key, or else the empty one where it belongs. */
static inline uint32_t *find_slot(const struct weft_digest_set *set, uint32_t subject,
				  uint32_t peer, uint32_t bucket)
{
	uint64_t hash = subject * 0x9e3779b97f4a7c15U + peer * 0xc2b2ae3d27d4eb4fU +
			bucket * 0x165667b19e3779f9U;

	for (uint32_t at = (uint32_t)(hash >> 32);; at++) {
		uint32_t *slot = &set->slots[at & set->mask];

		if (G_UNLIKELY(*slot == 0))
			return slot;

		const struct weft_digest *row = &set->rows[*slot - 1];

		if (G_LIKELY(row->subject == subject && row->peer == peer && row->bucket == bucket))
			return slot;
	}
}

static void grow(struct weft_digest_set *set)
{
	set->capacity = MAX(2 * set->capacity, FIRST_CAPACITY);
	set->rows = g_renew(struct weft_digest, set->rows, set->capacity);
	set->mask = SLOTS_PER_ROW * set->capacity - 1;
	g_free(set->slots);
	set->slots = g_new0(uint32_t, (size_t)set->mask + 1);
	for (uint32_t i = 0; i < set->count; i++)
		*find_slot(set, set->rows[i].subject, set->rows[i].peer, set->rows[i].bucket) =
			i + 1;
}

static G_GNUC_NO_INLINE uint32_t begin_row(struct weft_digest_set *set, uint32_t subject,
					   uint32_t peer, uint32_t bucket)
{
	if (set->count == set->capacity)
		grow(set);
	set->rows[set->count] = (struct weft_digest){
		.longest = INT64_MIN, .subject = subject, .peer = peer, .bucket = bucket};
	return *find_slot(set, subject, peer, bucket) = ++set->count;
}

static inline __attribute__((always_inline)) void add(struct weft_digest_set *set,
						      const struct weft_digest *digest)
{
	uint32_t slot = *find_slot(set, digest->subject, digest->peer, digest->bucket);

	if (G_UNLIKELY(slot == 0))
		slot = begin_row(set, digest->subject, digest->peer, digest->bucket);

	struct weft_digest *row = &set->rows[slot - 1];

	row->count = weft_plus(row->count, digest->count);
	row->longest = MAX(row->longest, digest->longest);
	row->inclusive = weft_plus(row->inclusive, digest->inclusive);
	row->nested = weft_plus(row->nested, digest->nested);
	row->inner = weft_plus(row->inner, digest->inner);
}

void weft_digest_set_add(struct weft_digest_set *set, const struct weft_digest *digest)
{
	if (!set->slots)
		grow(set);
	add(set, digest);
}

/* Inlined for each table, which drops the sums that it does not have. */
static inline __attribute__((always_inline)) void
add_block(struct weft_digest_set *set, enum weft_table table, const void *rows, uint32_t count)
{
	for (uint32_t i = 0; i < count; i++) {
		struct weft_digest digest;

		if (weft_digest_of(table, rows, i, &digest))
			add(set, &digest);
	}
}

void weft_digest_set_add_block(struct weft_digest_set *set, enum weft_table table, const void *rows,
			       uint32_t count)
{
	if (!set->slots)
		grow(set);
	if (table == WEFT_SPANS)
		add_block(set, WEFT_SPANS, rows, count);
	else if (table == WEFT_EVENTS)
		add_block(set, WEFT_EVENTS, rows, count);
	else
		add_block(set, WEFT_MESSAGES, rows, count);
}

static int compare_digests(const void *a, const void *b)
{
	const struct weft_digest *x = a, *y = b;

	return weft_then(WEFT_ORDER(x->subject, y->subject),
			 weft_then(WEFT_ORDER(x->peer, y->peer), WEFT_ORDER(x->bucket, y->bucket)));
}

void weft_digest_set_sort(struct weft_digest_set *set)
{
	if (set->count > 0)
		qsort(set->rows, set->count, sizeof *set->rows, compare_digests);
}
