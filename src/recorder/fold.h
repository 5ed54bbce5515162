/* A fold is one event for a run of short calls from one site. Its three operands are raised in
 * place for as long as it is the thread's last record: the ticks from its start to the last call's
 * end, the ticks inside the calls, and their number. */
#pragma once

#include "recorder/thread.h"

/* In ticks. Each new fold gives the recorder a turn for its periodic work. */
#define WEFT_LONGEST_FOLD (UINT64_C(1) << 31)

WEFT_INLINE bool weft_fold_extend(struct weft_thread *thread, const uint64_t shape[2],
				  uint64_t start, uint64_t end, uint64_t longest_gap)
{
	uint32_t *after = thread->fold;

	if (after != thread->cursor || !after ||
	    after >= atomic_load_explicit(&thread->limit, memory_order_relaxed))
		return false;

	uint32_t *operands = after - WEFT_FOLD_OPERANDS;
	const uint64_t *known = thread->shapes[operands[-1] >> WEFT_DELTA_BITS];
	uint64_t length = end - thread->last_ticks;

	if (known[0] != shape[0] || known[1] != shape[1] || length >= WEFT_LONGEST_FOLD ||
	    start - thread->last_ticks - operands[0] > longest_gap)
		return false;
	__atomic_store_n(&operands[0], (uint32_t)length, __ATOMIC_RELEASE);
	__atomic_store_n(&operands[1], operands[1] + (uint32_t)(end - start), __ATOMIC_RELEASE);
	__atomic_store_n(&operands[2], operands[2] + 1, __ATOMIC_RELEASE);
	return true;
}

/* Adds a call to the fold of this head and site, or starts one. The call must be shorter than
 * WEFT_LONGEST_FOLD, and the thread must have recorded nothing since it began. */
WEFT_INLINE void weft_fold(struct weft_thread *thread, const uint64_t shape[2], uint64_t start,
			   uint64_t end, uint64_t longest_gap)
{
	if (WEFT_LIKELY(!thread->writer)) {
		thread->writer = (uintptr_t)__builtin_dwarf_cfa();
		atomic_signal_fence(memory_order_seq_cst);

		bool extended = weft_fold_extend(thread, shape, start, end, longest_gap);

		atomic_signal_fence(memory_order_seq_cst);
		thread->writer = 0;
		if (WEFT_LIKELY(extended))
			return;
	}
	weft_emit(thread, start, shape, 2, WEFT_PAIR(end - start, end - start), WEFT_FOLD_OPERANDS);
}
