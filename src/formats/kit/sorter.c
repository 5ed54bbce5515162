#include "formats/kit/sorter.h"

#include "archive/io.h"
#include "archive/varint.h"
#include "text/encode.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

enum {
	RUN_BYTES = 16 << 20,
	PIECE = 256 * 1024,
	LEAST_PIECE = 16 * 1024,
	LONGEST_HEADER = 4 * WEFT_VARINT_MAX,
};

struct entry {
	struct weft_sort_key key;
	size_t offset; /* of its record in `held` */
};

/* A sorted stretch of the scratch file. Writing it is the greatest cost, so a record there has only
 * the differences of its key from the one before, its size and its bytes. */
struct run {
	struct weft_sort_key key; /* of its next record */
	size_t size;
	uint64_t offset, end; /* of what is not yet read */
	GByteArray *buffer;
	size_t next; /* where that record's bytes are */
};

struct weft_sorter {
	GString *held; /* records that are in no run yet; or the one given last */
	GArray *entries;
	uint64_t added, given;
	int fd; /* -1 while everything fits in memory */
	uint64_t size;
	GArray *runs;
	GPtrArray *heap; /* of runs, by their next records */
	GError *error;
};

static inline size_t stored_size(size_t size)
{
	return sizeof(struct weft_sorted) + (size + 7) / 8 * 8;
}

static inline bool precedes(const struct weft_sort_key *a, const struct weft_sort_key *b)
{
	return a->first != b->first     ? a->first < b->first
	       : a->second != b->second ? a->second < b->second
					: a->third < b->third;
}

struct weft_sorter *weft_sorter_new(void)
{
	struct weft_sorter *sorter = g_new(struct weft_sorter, 1);

	*sorter = (struct weft_sorter){.held = g_string_new(NULL),
				       .entries = g_array_new(FALSE, FALSE, sizeof(struct entry)),
				       .fd = -1,
				       .runs = g_array_new(FALSE, FALSE, sizeof(struct run))};
	return sorter;
}

bool weft_sorter_close(struct weft_sorter *sorter, GError **error)
{
	bool sound = !sorter->error;

	if (!sound)
		g_propagate_error(error, sorter->error);
	for (guint i = 0; i < sorter->runs->len; i++)
		g_byte_array_unref(g_array_index(sorter->runs, struct run, i).buffer);
	if (sorter->fd >= 0)
		close(sorter->fd);
	g_clear_pointer(&sorter->heap, g_ptr_array_unref);
	g_array_unref(sorter->runs);
	g_array_unref(sorter->entries);
	g_string_free(sorter->held, TRUE);
	g_free(sorter);
	return sound;
}

/* Not GLib's merge sort, which is no quicker on sorted halves and calls out for each comparison. */
static void sort(struct entry *entries, size_t count, struct entry *spare)
{
	size_t half = count / 2;

	if (count < 2)
		return;
	sort(entries, half, spare);
	sort(entries + half, count - half, spare);
	if (!precedes(&entries[half].key, &entries[half - 1].key))
		return;

	const struct entry *right = entries + half, *end = entries + count;
	struct entry *out = entries;

	while (!precedes(&right->key, &out->key))
		out++;

	const struct entry *left = memcpy(spare, out, (right - out) * sizeof *out),
			   *left_end = left + (right - out);

	while (left < left_end)
		*out++ = right < end && precedes(&right->key, &left->key) ? *right++ : *left++;
}

static void sort_held(struct weft_sorter *sorter)
{
	g_autofree struct entry *spare = g_new(struct entry, sorter->entries->len / 2 + 1);

	sort((struct entry *)sorter->entries->data, sorter->entries->len, spare);
}

static const struct weft_sorted *held_at(const struct weft_sorter *sorter, size_t index)
{
	return (const void *)(sorter->held->str +
			      g_array_index(sorter->entries, struct entry, index).offset);
}

static void fail(struct weft_sorter *sorter, const char *verb)
{
	if (!sorter->error)
		weft_fail_errno(&sorter->error, "cannot %s a scratch file in %s", verb,
				weft_scratch_place(NULL));
}

static inline int64_t wrapped_sum(int64_t a, uint64_t b)
{
	return (int64_t)((uint64_t)a + b);
}

static inline void pack(GString *piece, const struct weft_sorted *record,
			struct weft_sort_key *last)
{
	uint8_t *next = (uint8_t *)weft_encode_room(piece, LONGEST_HEADER + record->size);

	next = weft_varint_put(next, wrapped_sum(record->key.first, -(uint64_t)last->first));
	next = weft_varint_put(next, wrapped_sum(record->key.second, -(uint64_t)last->second));
	next = weft_varint_put(next, wrapped_sum(record->key.third, -(uint64_t)last->third));
	next = weft_varint_put(next, (int64_t)record->size);
	piece->len = (char *)mempcpy(next, record->bytes, record->size) - piece->str;
	*last = record->key;
}

static void write_run(struct weft_sorter *sorter)
{
	struct run run = {.offset = sorter->size, .buffer = g_byte_array_new()};
	g_autoptr(GString) piece = g_string_sized_new(2 * PIECE);
	struct weft_sort_key last = {0};

	if (sorter->fd < 0 && !sorter->error)
		sorter->fd = weft_scratch_open(NULL, &sorter->error);
	sort_held(sorter);
	for (guint i = 0; i < sorter->entries->len && !sorter->error; i++) {
		pack(piece, held_at(sorter, i), &last);
		if (piece->len < PIECE && i + 1 < sorter->entries->len)
			continue;
		if (!weft_write_at(sorter->fd, piece->str, piece->len, sorter->size))
			fail(sorter, "write");
		sorter->size += piece->len;
		piece->len = 0;
	}
	run.end = sorter->size;
	g_array_append_val(sorter->runs, run);
	g_array_set_size(sorter->entries, 0);
	sorter->held->len = 0;
}

void *weft_sorter_add(struct weft_sorter *sorter, struct weft_sort_key key, size_t size)
{
	if (G_UNLIKELY(sorter->held->len + stored_size(size) >= RUN_BYTES) && sorter->held->len)
		write_run(sorter);
	g_array_append_vals(sorter->entries, &(struct entry){key, sorter->held->len}, 1);
	sorter->added++;

	struct weft_sorted *record = (void *)weft_encode_room(sorter->held, stored_size(size));

	record->key = key;
	record->size = size;
	return record->bytes;
}

/* Makes the buffer hold `wanted` more bytes, or all that the run has. */
static G_GNUC_NO_INLINE bool refill(struct weft_sorter *sorter, struct run *run, size_t wanted)
{
	size_t left = run->buffer->len - run->next;
	size_t share = CLAMP(RUN_BYTES / sorter->runs->len, LEAST_PIECE, PIECE);
	size_t count = MIN(MAX(share, wanted), run->end - run->offset);

	g_byte_array_set_size(g_byte_array_remove_range(run->buffer, 0, run->next), left + count);
	run->next = 0;
	if (!weft_read_at(sorter->fd, run->buffer->data + left, count, run->offset)) {
		fail(sorter, "read");
		return false;
	}
	run->offset += count;
	return true;
}

static inline bool ensure(struct weft_sorter *sorter, struct run *run, size_t wanted)
{
	return G_LIKELY(run->buffer->len - run->next >= wanted) || run->offset == run->end ||
	       refill(sorter, run, wanted);
}

/* Moves on to the run's next record. False if there is none. */
static bool load(struct weft_sorter *sorter, struct run *run)
{
	run->next += run->size;
	if (!ensure(sorter, run, LONGEST_HEADER) || run->next == run->buffer->len)
		return false;

	const uint8_t *next = run->buffer->data + run->next;

	run->key.first = wrapped_sum(run->key.first, weft_varint_get(&next));
	run->key.second = wrapped_sum(run->key.second, weft_varint_get(&next));
	run->key.third = wrapped_sum(run->key.third, weft_varint_get(&next));
	run->size = weft_varint_get(&next);
	run->next = next - run->buffer->data;
	return ensure(sorter, run, run->size);
}

static const struct weft_sorted *unpack(struct weft_sorter *sorter, const struct run *run)
{
	sorter->held->len = 0;

	struct weft_sorted *record = (void *)weft_encode_room(sorter->held, stored_size(run->size));

	record->key = run->key;
	record->size = run->size;
	memcpy(record->bytes, run->buffer->data + run->next, run->size);
	return record;
}

/* Earlier runs lie lower in their array, and win a tie. */
static inline bool comes_first(const struct run *a, const struct run *b)
{
	return a < b ? !precedes(&b->key, &a->key) : precedes(&a->key, &b->key);
}

static void settle(GPtrArray *heap, size_t at)
{
	for (size_t child; (child = 2 * at + 1) < heap->len; at = child) {
		void *run = heap->pdata[at];

		child += child + 1 < heap->len &&
			 comes_first(heap->pdata[child + 1], heap->pdata[child]);
		if (comes_first(run, heap->pdata[child]))
			return;
		heap->pdata[at] = heap->pdata[child];
		heap->pdata[child] = run;
	}
}

static void begin_reading(struct weft_sorter *sorter)
{
	sorter->heap = g_ptr_array_new();
	if (sorter->runs->len == 0) {
		sort_held(sorter);
		return;
	}
	write_run(sorter);
	g_string_free(sorter->held, TRUE);
	sorter->held = g_string_new(NULL);
	for (guint i = 0; i < sorter->runs->len && !sorter->error; i++)
		if (load(sorter, &g_array_index(sorter->runs, struct run, i)))
			g_ptr_array_add(sorter->heap, &g_array_index(sorter->runs, struct run, i));
	for (size_t i = sorter->heap->len; i-- > 0;)
		settle(sorter->heap, i);
}

const struct weft_sorted *weft_sorter_next(struct weft_sorter *sorter)
{
	if (!sorter->heap)
		begin_reading(sorter);
	if (sorter->given == sorter->added || sorter->error)
		return NULL;
	if (sorter->runs->len == 0)
		return held_at(sorter, sorter->given++);
	if (sorter->given++ > 0) {
		if (!load(sorter, sorter->heap->pdata[0]))
			g_ptr_array_remove_index_fast(sorter->heap, 0);
		settle(sorter->heap, 0);
	}
	return sorter->error ? NULL : unpack(sorter, sorter->heap->pdata[0]);
}

double weft_sorter_share(const struct weft_sorter *sorter)
{
	return (double)sorter->given / (double)MAX(sorter->added, 1);
}
