/* A thread's stream of events. The common case is inlined into every probe. */
#pragma once

#include "journal/chunk.h"
#include "journal/events.h"
#include "recorder/export.h"

#include <stdatomic.h>
#include <stdbool.h>

/* Grows on demand, for a probe's copies of arguments; released with the thread. */
struct weft_scratch {
	void *memory;
	size_t size;
};

enum {
	WEFT_PROBE_STATE_SIZE = 2048,
	WEFT_TRACKED_REGIONS = 65536,
	WEFT_FOLD_OPERANDS = 3,
};

/* The folds at the end of a chunk, with no other event after the first: see fold.h. */
struct weft_folds {
	unsigned count;
	uint64_t end; /* of the latest call, in ticks */
	struct weft_fold {
		uint64_t head, site, start;
		uint32_t *operands;
	} items[WEFT_MOST_FOLDS];
};

/* A probe uses `scratch` and `mpi_state`. The rest is the recorder's. */
struct weft_thread { /* NOLINT(*.Padding): the first gap is a page boundary */
	/* The fields before `cursor` end a page that the kernel zeroes in a forked child. */

	/* Below it there is room for any event. NULL sends the next event down the slow path. */
	uint32_t *_Atomic limit;
	atomic_bool shapes_valid;
	bool attached; /* `chunk` is a stream of this process */
	bool listed;

	_Alignas(64) uint32_t *cursor;
	struct weft_chunk *chunk;
	uint64_t last_ticks;
	/* The stack frame that is writing a record, or 0: a signal handler must not tear it. */
	volatile uintptr_t writer;
	uint32_t tracked_depth; /* open regions, from the outermost one that a pause hid */
	uint32_t *fold;         /* the end of the chunk's latest fold, or NULL: see fold.h */
	struct weft_scratch scratch;

	uint64_t chores_due; /* in ticks */
	uint64_t retry_due;
	uint64_t end_ticks;
	struct weft_thread *next, *next_idle;
	uint32_t module_hint;
	uint32_t tid; /* 0 once the thread has ended */
	unsigned destructor_rounds;
	bool mapped;     /* `chunk` lies in the .live file */
	bool needs_time; /* `last_ticks` may be ahead of the chunk */
	struct weft_folds folds;
	uint64_t used_codes[WEFT_SHAPE_CODES / 64];

	/* Zeroed when the thread starts, and otherwise the MPI probe's. */
	_Alignas(64) unsigned char mpi_state[WEFT_PROBE_STATE_SIZE];
	/* The shapes that the chunk has defined, by code, with call sites as raw addresses. */
	_Alignas(64) uint64_t shapes[WEFT_SHAPE_CODES][WEFT_MAX_SHAPE_WORDS];
	uint8_t region_recorded[WEFT_TRACKED_REGIONS / 8]; /* a bit for each tracked depth */
};

extern WEFT_EXPORT _Thread_local struct weft_thread *weft_this_thread
	__attribute__((tls_model("initial-exec")));

WEFT_EXPORT struct weft_thread *weft_thread_start(void);

/* The calling thread's stream, or NULL where nothing is recorded. The first use opens the journal.
 */
WEFT_INLINE struct weft_thread *weft_thread_get(void)
{
	struct weft_thread *thread = weft_this_thread;

	return WEFT_LIKELY(thread) ? thread : weft_thread_start();
}

/* Makes the scratch hold `size` bytes; its contents are lost if it grows. NULL without memory. */
WEFT_EXPORT void *weft_scratch_reserve(struct weft_scratch *scratch, size_t size);
WEFT_EXPORT void weft_scratch_release(struct weft_scratch *scratch);

/* All that weft_emit() does not do itself: new shapes, long pauses, full buffers, losses. */
WEFT_EXPORT void weft_emit_slowly(struct weft_thread *thread, uint64_t ticks, const uint64_t *shape,
				  unsigned words, uint64_t operands);

WEFT_INLINE unsigned weft_shape_code(const uint64_t *shape, unsigned words)
{
	uint64_t hash = 0;

	for (unsigned i = 0; i < words; i++)
		hash += shape[i] * (0x9e3779b97f4a7c15U + i * 0x632be59bd9b4e01aU);
	return (unsigned)(hash >> 54) % WEFT_SHAPE_CODES;
}

/* Ends the event at `cursor`, and returns what follows it. A fold's count starts at 1. */
WEFT_INLINE uint32_t *weft_put_operands(struct weft_thread *thread, uint32_t *cursor,
					uint64_t operands, unsigned count)
{
	for (unsigned i = 0; i < count; i++)
		*cursor++ = i < 2 ? (uint32_t)(operands >> 32 * i) : 1;
	if (count == WEFT_FOLD_OPERANDS)
		thread->fold = cursor;
	return cursor;
}

/* Records one event. `words` and `operand_count`, which repeats the head's, should be constants. A
 * head always comes with the same number of words. */
WEFT_INLINE void weft_emit(struct weft_thread *thread, uint64_t ticks, const uint64_t *shape,
			   unsigned words, uint64_t operands, unsigned operand_count)
{
	unsigned code = weft_shape_code(shape, words);

	if (WEFT_LIKELY(!thread->writer)) {
		thread->writer = (uintptr_t)__builtin_dwarf_cfa();
		atomic_signal_fence(memory_order_seq_cst);

		uint32_t *cursor = thread->cursor;
		uint64_t delta = ticks - thread->last_ticks;
		uint64_t unusual = delta >> WEFT_DELTA_BITS;

		for (unsigned i = 0; i < words; i++)
			unusual |= thread->shapes[code][i] ^ shape[i];
		if (WEFT_LIKELY(!unusual && cursor < atomic_load_explicit(&thread->limit,
									  memory_order_relaxed))) {
			struct weft_chunk *chunk = thread->chunk;

			*cursor++ = code << WEFT_DELTA_BITS | (uint32_t)delta;
			cursor = weft_put_operands(thread, cursor, operands, operand_count);
			thread->cursor = cursor;
			thread->last_ticks = ticks;
			__atomic_store_n(&chunk->size,
					 (uint32_t)((char *)cursor - (char *)chunk->data),
					 __ATOMIC_RELEASE);
			atomic_signal_fence(memory_order_seq_cst);
			thread->writer = 0;
			return;
		}
		thread->writer = 0;
	}

	/* A copy, so that the caller's shape can stay in registers on the fast path. */
	uint64_t copy[WEFT_MAX_SHAPE_WORDS];

	for (unsigned i = 0; i < words; i++)
		copy[i] = shape[i];
	weft_emit_slowly(thread, ticks, copy, words, operands);
}
