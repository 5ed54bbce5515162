#include "archive/digest.h"

#include "archive/order.h"

#include <stdlib.h>

enum {
	CELLS = 1024,
	CELLS_PER_PLACE = 13,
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
	/* Neighbouring peers share a line of the cache, which counts where all send to all. */
	uint64_t hash = subject * 0x9e3779b97f4a7c15U + peer / 8 * 0xc2b2ae3d27d4eb4fU +
			bucket * 0x165667b19e3779f9U;

	for (uint32_t at = (uint32_t)(hash >> 32) + peer % 8 * 2;; at++) {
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

static inline bool has_key(const struct weft_digest *row, const struct weft_digest *key)
{
	return row->subject == key->subject && row->peer == key->peer && row->bucket == key->bucket;
}

static inline struct weft_digest *find_row(struct weft_digest_set *set,
					   const struct weft_digest *key)
{
	if (G_UNLIKELY(!set->slots))
		grow(set);

	uint32_t slot = *find_slot(set, key->subject, key->peer, key->bucket);

	if (G_UNLIKELY(slot == 0))
		slot = begin_row(set, key->subject, key->peer, key->bucket);
	return &set->rows[slot - 1];
}

static inline void add(struct weft_digest *row, const struct weft_digest *digest)
{
	row->count = weft_plus(row->count, digest->count);
	row->longest = MAX(row->longest, digest->longest);
	row->ns = weft_plus(row->ns, digest->ns);
	row->bytes = weft_plus(row->bytes, digest->bytes);
	row->nested = weft_plus(row->nested, digest->nested);
	row->inner = weft_plus(row->inner, digest->inner);
}

void weft_digest_set_add(struct weft_digest_set *set, const struct weft_digest *digest)
{
	add(find_row(set, digest), digest);
}

/* Spans and events are summed here first, at a third of the cost of a look in the hash table. */
struct cell {
	uint64_t key; /* 0 if unused */
	int64_t count, longest;
};

static G_GNUC_NO_INLINE void empty_cell(struct weft_digest_set *set, const struct cell *cell)
{
	if (cell->key != 0)
		weft_digest_set_add(
			set,
			&(struct weft_digest){.count = cell->count,
					      .longest = cell->longest,
					      .subject = (uint32_t)(cell->key / WEFT_BUCKETS - 1),
					      .bucket = cell->key % WEFT_BUCKETS});
}

static inline __attribute__((always_inline)) void
add_by_place(struct weft_digest_set *set, enum weft_table table, const void *rows, uint32_t count)
{
	struct cell cells[CELLS] = {0};

	for (uint32_t i = 0; i < count; i++) {
		struct weft_digest digest;

		if (G_UNLIKELY(!weft_digest_of(table, rows, i, &digest)))
			continue;

		uint64_t key = (digest.subject + UINT64_C(1)) * WEFT_BUCKETS + digest.bucket;
		struct cell *cell =
			&cells[(digest.subject * CELLS_PER_PLACE + digest.bucket) % CELLS];

		if (G_UNLIKELY(cell->key != key)) {
			empty_cell(set, cell);
			*cell = (struct cell){key, 0, INT64_MIN};
		}
		cell->count += digest.count;
		if (G_UNLIKELY(digest.longest > cell->longest))
			cell->longest = digest.longest;
	}
	for (const struct cell *cell = cells; cell < cells + CELLS; cell++)
		if (cell->key != 0)
			empty_cell(set, cell);
}

static void add_messages(struct weft_digest_set *set, const struct weft_message *messages,
			 uint32_t count)
{
	for (uint32_t i = 0; i < count;) {
		struct weft_digest sum = weft_digest_of_message(&messages[i]);

		/* Like messages often come in a row, and are then summed in registers. */
		while (++i < count) {
			struct weft_digest next = weft_digest_of_message(&messages[i]);

			if (!has_key(&sum, &next))
				break;
			add(&sum, &next);
		}
		add(find_row(set, &sum), &sum);
	}
}

void weft_digest_set_add_block(struct weft_digest_set *set, enum weft_table table, const void *rows,
			       uint32_t count)
{
	if (table == WEFT_SPANS)
		add_by_place(set, WEFT_SPANS, rows, count);
	else if (table == WEFT_EVENTS)
		add_by_place(set, WEFT_EVENTS, rows, count);
	else
		add_messages(set, rows, count);
}

void weft_digest_set_add_totals(struct weft_digest_set *set, const GArray *totals)
{
	for (guint i = 0; i < totals->len; i++) {
		const struct weft_total *total = &g_array_index(totals, struct weft_total, i);
		struct weft_digest times = {.count = total->calls,
					    .ns = total->inclusive,
					    .nested = total->inclusive - total->region_inclusive,
					    .inner = total->inclusive - total->exclusive,
					    .subject = total->place};

		weft_digest_set_add(set, &times);
	}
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
