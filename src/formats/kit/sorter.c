#include "formats/kit/sorter.h"

#include "archive/io.h"
#include "formats/kit/errand.h"
#include "text/encode.h"

#include <string.h>
#include <unistd.h>

enum {
	RUN_BYTES = 12 << 20,
	PIECE = 256 * 1024,
	LEAST_PIECE = 16 * 1024,
	CACHE_LINE = 64,
	FORESIGHT = 24, /* records */
	WORD = sizeof(uint64_t),
	PAIR = 2 * WORD,
	HEADER = sizeof(struct weft_sorted),
};

G_STATIC_ASSERT(HEADER % PAIR == 0);

struct entry {
	struct weft_sort_key key;
	size_t offset; /* of its record */
};

/* Not allocated apart, where the two cores would share a cache line. */
struct batch {
	GString records, entries; /* a merged batch is in order, and has no entries */
};

/* A sorted stretch of the scratch file. */
struct run {
	GString *record;      /* its next */
	uint64_t offset, end; /* of what is not yet read */
	GString *buffer;
	size_t next; /* in that */
};

/* While the caller fills or empties one batch, an errand writes the other as a run, or merges runs
 * into it. */
struct weft_sorter {
	struct batch near;
	uint64_t added, given;
	size_t next; /* in a merged batch */
	bool is_spilled, is_reading;
	struct weft_errand errand;

	char apart[CACHE_LINE];
	/* The rest is the errand's while that is pending. */
	struct batch far;
	int fd;
	uint64_t size;
	GArray *runs;
	GPtrArray *heap; /* of runs, by their next records */
	GError *error;
};

static inline size_t stored_size(size_t size)
{
	return HEADER + (size + PAIR - 1) / PAIR * PAIR;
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

	*sorter = (struct weft_sorter){.fd = -1,
				       .runs = g_array_new(FALSE, FALSE, sizeof(struct run)),
				       .heap = g_ptr_array_new()};
	return sorter;
}

static void free_batch(struct batch batch)
{
	g_free(batch.records.str);
	g_free(batch.entries.str);
}

bool weft_sorter_close(struct weft_sorter *sorter, GError **error)
{
	weft_errand_wait(&sorter->errand);

	bool sound = !sorter->error;

	if (!sound)
		g_propagate_error(error, sorter->error);
	for (guint i = 0; i < sorter->runs->len; i++) {
		g_string_free(g_array_index(sorter->runs, struct run, i).record, TRUE);
		g_string_free(g_array_index(sorter->runs, struct run, i).buffer, TRUE);
	}
	if (sorter->fd >= 0)
		close(sorter->fd);
	g_ptr_array_unref(sorter->heap);
	g_array_unref(sorter->runs);
	free_batch(sorter->near);
	free_batch(sorter->far);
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

/* Returns how many records it has. */
static size_t sort_batch(struct batch batch)
{
	size_t count = batch.entries.len / sizeof(struct entry);
	g_autofree struct entry *spare = g_new(struct entry, count / 2 + 1);

	sort((struct entry *)batch.entries.str, count, spare);
	return count;
}

static inline const struct weft_sorted *record_at(struct batch batch, size_t index)
{
	return (const void *)(batch.records.str +
			      ((const struct entry *)batch.entries.str)[index].offset);
}

static void fail(struct weft_sorter *sorter, const char *verb)
{
	if (!sorter->error)
		weft_fail_errno(&sorter->error, "cannot %s a scratch file in %s", verb,
				weft_scratch_place(NULL));
}

/* Writing the scratch file is the greatest cost, and neighbours are alike. So a word there has only
 * the low bytes in which it differs from the last word at that place in a record. Their counts come
 * first, two to a byte. Whole words are stored and loaded, so one more may be touched. */
static inline size_t longest_packed(size_t size)
{
	return size + size / PAIR + WORD;
}

static inline unsigned pack_word(uint8_t **next, const char *bytes, uint64_t *last)
{
	uint64_t word;

	memcpy(&word, bytes, WORD);

	uint64_t change = word ^ *last;
	unsigned count = (71 - __builtin_clzll(change | 1)) / 8 - !change;

	memcpy(*next, &(uint64_t){GUINT64_TO_LE(change)}, WORD);
	*next += count;
	*last = word;
	return count;
}

static inline uint8_t *pack(uint8_t *counts, const char *bytes, size_t size, uint64_t *last)
{
	uint8_t *next = counts + size / PAIR;

	for (const char *end = bytes + size; bytes < end; bytes += PAIR, last += 2) {
		unsigned first = pack_word(&next, bytes, last);

		*counts++ = first | pack_word(&next, bytes + WORD, last + 1) << 4;
	}
	return next;
}

static inline const uint8_t *unpack_word(const uint8_t *next, unsigned count, char *last)
{
	static const uint64_t masks[16] = {
		0,          0xff,         0xffff,         0xffffff,
		0xffffffff, 0xffffffffff, 0xffffffffffff, 0xffffffffffffff,
		UINT64_MAX};
	uint64_t change, word;

	memcpy(&change, next, WORD);
	memcpy(&word, last, WORD);
	word ^= GUINT64_FROM_LE(change) & masks[count];
	memcpy(last, &word, WORD);
	return next + count;
}

static inline const uint8_t *unpack(const uint8_t *counts, size_t size, char *last)
{
	const uint8_t *next = counts + size / PAIR;

	for (const char *end = last + size; last < end; last += PAIR) {
		unsigned both = *counts++;

		next = unpack_word(unpack_word(next, both & 15, last), both >> 4, last + WORD);
	}
	return next;
}

/* Lengthens the last record with zeros, if it is shorter. */
static inline void *widen(GString *last, size_t size)
{
	if (G_UNLIKELY(size > last->len)) {
		size_t more = size - last->len;

		memset(weft_encode_room(last, more), 0, more);
	}
	return last->str;
}

static inline void pack_record(GString *piece, const struct weft_sorted *record, GString *last)
{
	size_t size = stored_size(record->size);
	uint64_t *words = widen(last, size);
	uint8_t *next = (uint8_t *)weft_encode_room(piece, longest_packed(size));

	next = pack(next, (const char *)record, HEADER, words);
	next = pack(next, record->bytes, size - HEADER, words + HEADER / WORD);
	piece->len = (char *)next - piece->str;
}

/* Most records lie within three cache lines. */
static inline void prefetch(const void *record)
{
	for (size_t line = 0; line < 3; line++)
		__builtin_prefetch((const char *)record + line * CACHE_LINE);
}

static void write_run(void *context)
{
	struct weft_sorter *sorter = context;
	struct run run = {g_string_new(NULL), sorter->size, .buffer = g_string_new(NULL)};
	g_autoptr(GString) piece = g_string_sized_new(2 * PIECE);
	g_autoptr(GString) last = g_string_new(NULL);
	size_t count = sort_batch(sorter->far);

	if (sorter->fd < 0 && !sorter->error)
		sorter->fd = weft_scratch_open(NULL, &sorter->error);
	for (size_t i = 0; i < count && !sorter->error; i++) {
		prefetch(record_at(sorter->far, MIN(i + FORESIGHT, count - 1)));
		pack_record(piece, record_at(sorter->far, i), last);
		if (piece->len < PIECE && i + 1 < count)
			continue;
		if (!weft_write_at(sorter->fd, piece->str, piece->len, sorter->size))
			fail(sorter, "write");
		sorter->size += piece->len;
		piece->len = 0;
	}
	run.end = sorter->size;
	g_array_append_val(sorter->runs, run);
}

/* Takes the errand's batch, and gives it the caller's, which is spent or full. */
static void exchange(struct weft_sorter *sorter, weft_errand_work *work)
{
	struct batch given = sorter->near;

	weft_errand_wait(&sorter->errand);
	sorter->near = sorter->far;
	sorter->far = given;
	weft_errand_start(&sorter->errand, work, sorter);
}

static void spill(struct weft_sorter *sorter)
{
	exchange(sorter, write_run);
	sorter->near.records.len = sorter->near.entries.len = 0;
	sorter->is_spilled = true;
}

void *weft_sorter_add(struct weft_sorter *sorter, struct weft_sort_key key, size_t size)
{
	struct batch *batch = &sorter->near;
	size_t stored = stored_size(size);

	if (G_UNLIKELY(batch->records.len + stored >= RUN_BYTES) && batch->records.len)
		spill(sorter);
	*(struct entry *)weft_encode_room(&batch->entries, sizeof(struct entry)) =
		(struct entry){key, batch->records.len};
	sorter->added++;

	struct weft_sorted *record = (void *)weft_encode_room(&batch->records, stored);

	memset((char *)record + stored - PAIR, 0, PAIR);
	record->key = key;
	record->size = size;
	return record->bytes;
}

/* Makes the buffer hold `wanted` more bytes, or all that the run has. */
static G_GNUC_NO_INLINE bool refill(struct weft_sorter *sorter, struct run *run, size_t wanted)
{
	size_t left = run->buffer->len - run->next;
	size_t share = CLAMP(RUN_BYTES / 2 / sorter->runs->len, LEAST_PIECE, PIECE);
	size_t count = MIN(MAX(share, wanted), run->end - run->offset);

	g_string_set_size(g_string_erase(run->buffer, 0, (gssize)run->next), left + count + WORD);
	run->buffer->len -= WORD;
	run->next = 0;
	if (!weft_read_at(sorter->fd, run->buffer->str + left, count, run->offset)) {
		fail(sorter, "read");
		return false;
	}
	run->offset += count;
	return true;
}

/* Brings `size` bytes of the run's record up to date, from `offset`. */
static inline bool load_part(struct weft_sorter *sorter, struct run *run, size_t offset,
			     size_t size)
{
	if (G_UNLIKELY(run->buffer->len - run->next < longest_packed(size)) &&
	    run->offset < run->end && !refill(sorter, run, longest_packed(size)))
		return false;

	const uint8_t *packed = (const uint8_t *)run->buffer->str + run->next;

	run->next +=
		unpack(packed, size, (char *)widen(run->record, offset + size) + offset) - packed;
	return true;
}

static inline const struct weft_sorted *record_of(const struct run *run)
{
	return (const void *)run->record->str;
}

static inline const struct weft_sort_key *key_of(const struct run *run)
{
	return &record_of(run)->key;
}

/* Moves on to the run's next record. False if there is none. */
static inline bool load(struct weft_sorter *sorter, struct run *run)
{
	return (run->next < run->buffer->len || run->offset < run->end) &&
	       load_part(sorter, run, 0, HEADER) &&
	       load_part(sorter, run, HEADER, stored_size(record_of(run)->size) - HEADER);
}

/* Earlier runs lie lower in their array, and win a tie. */
static inline bool comes_first(const struct run *a, const struct run *b)
{
	return a < b ? !precedes(key_of(b), key_of(a)) : precedes(key_of(a), key_of(b));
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

/* Leaves the batch empty at the end, and after a failure. */
static void merge(void *context)
{
	struct weft_sorter *sorter = context;
	GString *records = &sorter->far.records;
	GPtrArray *heap = sorter->heap;

	for (records->len = 0; heap->len > 0 && records->len < PIECE && !sorter->error;) {
		struct run *run = heap->pdata[0];

		weft_encode_bytes(records, record_of(run), stored_size(record_of(run)->size));
		if (!load(sorter, run))
			g_ptr_array_remove_index_fast(heap, 0);
		settle(heap, 0);
	}
}

static void begin_reading(struct weft_sorter *sorter)
{
	sorter->is_reading = true;
	if (!sorter->is_spilled) {
		sort_batch(sorter->near);
		return;
	}
	spill(sorter);
	weft_errand_wait(&sorter->errand);
	free_batch(sorter->near);
	free_batch(sorter->far);
	sorter->near = sorter->far = (struct batch){0};
	for (guint i = 0; i < sorter->runs->len && !sorter->error; i++)
		if (load(sorter, &g_array_index(sorter->runs, struct run, i)))
			g_ptr_array_add(sorter->heap, &g_array_index(sorter->runs, struct run, i));
	for (size_t i = sorter->heap->len; i-- > 0;)
		settle(sorter->heap, i);
	weft_errand_start(&sorter->errand, merge, sorter);
}

const struct weft_sorted *weft_sorter_next(struct weft_sorter *sorter)
{
	if (G_UNLIKELY(!sorter->is_reading))
		begin_reading(sorter);
	if (sorter->given == sorter->added)
		return NULL;
	if (!sorter->is_spilled)
		return record_at(sorter->near, sorter->given++);
	if (G_UNLIKELY(sorter->next == sorter->near.records.len)) {
		exchange(sorter, merge);
		sorter->next = 0;
		if (sorter->near.records.len == 0)
			return NULL;
	}

	const struct weft_sorted *record = (const void *)(sorter->near.records.str + sorter->next);

	sorter->next += stored_size(record->size);
	sorter->given++;
	return record;
}

double weft_sorter_share(const struct weft_sorter *sorter)
{
	return (double)sorter->given / (double)MAX(sorter->added, 1);
}
