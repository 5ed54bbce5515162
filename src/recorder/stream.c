#include "recorder/stream.h"

#include "recorder/clock.h"
#include "recorder/define.h"
#include "recorder/journal.h"
#include "recorder/modules.h"
#include "recorder/sample.h"
#include "recorder/system.h"

#include <string.h>

void weft_stream_forget_shapes(struct weft_thread *thread)
{
	for (unsigned i = 0; i < WEFT_SHAPE_CODES / 64; i++)
		for (uint64_t *used = &thread->used_codes[i]; *used; *used &= *used - 1)
			thread->shapes[i * 64 + (unsigned)__builtin_ctzll(*used)][0] = 0;
}

static void begin_chunk(struct weft_thread *thread)
{
	thread->limit = NULL;
	thread->fold = NULL;
	thread->folds.count = 0;
	thread->cursor = thread->chunk->data;
	weft_stream_forget_shapes(thread);
}

void weft_stream_start(struct weft_thread *thread, uint32_t stream)
{
	thread->last_ticks = weft_clock();
	thread->chores_due = 0;
	thread->retry_due = 0;
	weft_journal_start_stream(thread->chunk, stream, thread->last_ticks);
	begin_chunk(thread);
	thread->attached = true;
}

void weft_stream_repair(struct weft_thread *thread)
{
	thread->cursor = thread->chunk->data + thread->chunk->size / sizeof(uint32_t);
	thread->needs_time = true;
	thread->limit = NULL;
	thread->fold = NULL;
	thread->folds.count = 0;
	weft_stream_forget_shapes(thread);
}

static bool is_empty(const struct weft_chunk *chunk)
{
	return !__atomic_load_n(&chunk->size, __ATOMIC_RELAXED) && !chunk->lost && !chunk->refused;
}

bool weft_stream_flush(struct weft_thread *thread)
{
	if (!thread->attached)
		return false;
	if (is_empty(thread->chunk))
		return true;
	if (!weft_define_persist() || !weft_journal_flush(thread->chunk, thread->last_ticks))
		return false;
	begin_chunk(thread);
	return true;
}

bool weft_stream_end(struct weft_thread *thread)
{
	uint64_t head = WEFT_HEAD(WEFT_EVENT_THREAD_END, WEFT_STAY, 0, 0, 0);

	if (thread->writer)
		weft_stream_repair(thread);
	if (thread->chunk->lost && !weft_stream_flush(thread))
		return false;
	weft_stream_write(thread, thread->end_ticks, &head, 1, 0);
	return weft_stream_flush(thread);
}

/* The thread goes on with the same chunk, which may so reach the log again, longer. */
static bool append_copy(const struct weft_chunk *chunk)
{
	uint32_t size = __atomic_load_n(&chunk->size, __ATOMIC_ACQUIRE);
	struct weft_chunk *copy = weft_system_allocate(sizeof *chunk + size);

	if (!copy)
		return false;
	memcpy(copy, chunk, sizeof *chunk + size);
	copy->size = size;

	bool written = weft_define_persist() && weft_journal_append(copy);

	weft_system_unmap(copy, sizeof *chunk + size);
	return written;
}

bool weft_stream_persist(struct weft_thread *thread)
{
	bool at_rest = !thread->tid || (thread == weft_this_thread && !thread->writer);

	if (thread->mapped) {
		if (at_rest)
			weft_clock_stamp(thread->chunk);
		return true;
	}
	if (is_empty(thread->chunk))
		return true;
	return at_rest && thread->tid ? weft_stream_flush(thread) : append_copy(thread->chunk);
}

uint64_t weft_stream_unwritten(const struct weft_thread *thread)
{
	const struct weft_chunk *chunk = thread->chunk;
	const uint32_t *end =
		chunk->data + __atomic_load_n(&chunk->size, __ATOMIC_ACQUIRE) / sizeof(uint32_t);
	uint8_t operands[WEFT_SHAPE_CODES] = {0};
	uint64_t events = chunk->lost + chunk->refused;

	for (const uint32_t *next = chunk->data; next < end; next++) {
		uint32_t code = *next >> WEFT_DELTA_BITS,
			 low = *next & ((1U << WEFT_DELTA_BITS) - 1);

		if (code == WEFT_CODE_SHAPE) {
			operands[low % WEFT_SHAPE_CODES] = WEFT_HEAD_OPERANDS(next[1]);
			next += 2 * (low / WEFT_SHAPE_CODES);
		} else if (code == WEFT_CODE_TIME) {
			next += 2;
		} else {
			next += operands[code];
			events++;
		}
	}
	return events;
}

WEFT_INLINE bool has_shape(const struct weft_thread *thread, unsigned code, const uint64_t *shape,
			   unsigned words)
{
	for (unsigned i = 0; i < words; i++)
		if (thread->shapes[code][i] != shape[i])
			return false;
	return true;
}

/* A shape may also live next door, so that two hot ones with one code do not evict each other.
 * Where both places are taken, chance picks one: sooner or later it is the one that has gone cold.
 */
static unsigned choose_code(const struct weft_thread *thread, unsigned code, uint64_t ticks)
{
	if (!thread->shapes[code][0])
		return code;
	if (!thread->shapes[code ^ 1][0])
		return code ^ 1;
	return code ^ (unsigned)(ticks * 0x9e3779b97f4a7c15U >> 63);
}

static uint32_t *put_word(uint32_t *cursor, uint64_t word)
{
	memcpy(cursor, &word, sizeof word);
	return cursor + 2;
}

static uint32_t *put_shape(struct weft_thread *thread, uint32_t *cursor, unsigned code,
			   const uint64_t *shape, unsigned words)
{
	*cursor++ =
		(uint32_t)WEFT_CODE_SHAPE << WEFT_DELTA_BITS | (words * WEFT_SHAPE_CODES + code);
	thread->used_codes[code / 64] |= (uint64_t)1 << code % 64;
	atomic_signal_fence(memory_order_seq_cst);
	for (unsigned i = 0; i < words; i++) {
		uint64_t word = thread->shapes[code][i] = shape[i];

		if (i == 1 && WEFT_HEAD_STEP(shape[0]) == WEFT_ENTER)
			word = weft_modules_locate(word, &thread->module_hint);
		cursor = put_word(cursor, word);
	}
	return cursor;
}

void weft_stream_write(struct weft_thread *thread, uint64_t ticks, const uint64_t *shape,
		       unsigned words, uint64_t operands)
{
	struct weft_chunk *chunk = thread->chunk;
	uint32_t *cursor = thread->cursor;
	unsigned code = weft_shape_code(shape, words);

	if (has_shape(thread, code ^ 1, shape, words)) {
		code ^= 1;
	} else if (!has_shape(thread, code, shape, words)) {
		code = choose_code(thread, code, ticks);
		cursor = put_shape(thread, cursor, code, shape, words);
	}
	if (ticks < thread->last_ticks)
		ticks = thread->last_ticks;

	uint64_t delta = ticks - thread->last_ticks;

	if (delta >> WEFT_DELTA_BITS || thread->needs_time) {
		*cursor++ = (uint32_t)WEFT_CODE_TIME << WEFT_DELTA_BITS;
		cursor = put_word(cursor, ticks);
		thread->needs_time = false;
		delta = 0;
	}
	*cursor++ = code << WEFT_DELTA_BITS | (uint32_t)delta;
	cursor = weft_put_operands(thread, cursor, operands, WEFT_HEAD_OPERANDS(shape[0]));
	thread->cursor = cursor;
	thread->last_ticks = ticks;
	__atomic_store_n(&chunk->size, (uint32_t)((char *)cursor - (char *)chunk->data),
			 __ATOMIC_RELEASE);
}
