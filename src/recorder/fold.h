/* A fold is one event for a run of short calls from one site. Its three operands are raised in
 * place for as long as only other folds follow it: the ticks from its start to the last call's end,
 * the ticks inside the calls, and their number. */
#pragma once

#include "recorder/thread.h"

/* In ticks. Each new fold gives the recorder a turn for its periodic work. */
#define WEFT_LONGEST_FOLD (UINT64_C(1) << 31)

enum {
	/* In longest gaps. Where sites take turns, which came when is lost within this time. */
	WEFT_LONGEST_MIXED_RUN = 100
};

/* Returns false where the call needs a fold of its own; those that it may not mix with are then
 * forgotten. */
WEFT_INLINE bool weft_fold_extend(struct weft_thread *thread, const uint64_t shape[2],
				  uint64_t start, uint64_t end, uint64_t longest_gap)
{
	struct weft_folds *folds = &thread->folds;
	unsigned count = folds->count, index = 0;

	folds->count = 0;
	if (!count || !thread->fold || thread->fold != thread->cursor ||
	    folds->items[count - 1].operands + WEFT_FOLD_OPERANDS != thread->fold ||
	    thread->cursor >= atomic_load_explicit(&thread->limit, memory_order_relaxed) ||
	    start - folds->end > longest_gap)
		return false;
	while (index < count &&
	       (folds->items[index].site != shape[1] || folds->items[index].head != shape[0]))
		index++;
	if (index == count) {
		folds->count = count % WEFT_MOST_FOLDS;
		return false;
	}

	uint32_t *operands = folds->items[index].operands;
	uint64_t length = end - folds->items[index].start;

	if (length >= WEFT_LONGEST_FOLD ||
	    (index + 1 < count && length > WEFT_LONGEST_MIXED_RUN * longest_gap))
		return false;
	__atomic_store_n(&operands[0], (uint32_t)length, __ATOMIC_RELEASE);
	__atomic_store_n(&operands[1], operands[1] + (uint32_t)(end - start), __ATOMIC_RELEASE);
	__atomic_store_n(&operands[2], operands[2] + 1, __ATOMIC_RELEASE);
	folds->count = count;
	folds->end = end;
	return true;
}

WEFT_INLINE void weft_fold_begin(struct weft_thread *thread, const uint64_t shape[2],
				 uint64_t start, uint64_t end)
{
	struct weft_folds *folds = &thread->folds;

	thread->fold = NULL;
	weft_emit(thread, start, shape, 2, WEFT_PAIR(end - start, end - start), WEFT_FOLD_OPERANDS);

	uint32_t *after = thread->fold;

	/* A signal handler's event may have come between. */
	if (!after || thread->last_ticks != start) {
		folds->count = 0;
		return;
	}
	folds->items[folds->count++] =
		(struct weft_fold){shape[0], shape[1], start, after - WEFT_FOLD_OPERANDS};
	folds->end = end;
}

/* Adds a call to the fold of this head and site, or starts one. The call must be shorter than
 * WEFT_LONGEST_FOLD, and the thread must have recorded nothing since it began. */
WEFT_INLINE void weft_fold(struct weft_thread *thread, const uint64_t shape[2], uint64_t start,
			   uint64_t end, uint64_t longest_gap)
{
	bool extended = false;

	if (WEFT_LIKELY(!thread->writer)) {
		thread->writer = (uintptr_t)__builtin_dwarf_cfa();
		atomic_signal_fence(memory_order_seq_cst);
		extended = weft_fold_extend(thread, shape, start, end, longest_gap);
		atomic_signal_fence(memory_order_seq_cst);
		thread->writer = 0;
	} else {
		thread->folds.count = 0;
	}
	if (WEFT_UNLIKELY(!extended))
		weft_fold_begin(thread, shape, start, end);
}
