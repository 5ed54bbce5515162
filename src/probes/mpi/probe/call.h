/* The frame of every wrapper: whether a call is the program's, and how it enters and leaves.
 *
 * A wrapper begins a call, enters it, runs the real function and leaves it, each exactly once.
 * The clock is read at the beginning and on the return; every other event shares one of those
 * times. */
#pragma once

#include "probes/mpi/probe/callbacks.h"
#include "probes/mpi/probe/library.h"
#include "recorder/clock.h"
#include "recorder/recorder.h"
#include "recorder/thread.h"

enum {
	WEFT_MPI_MAX_DEPTH = 32 /* calls within callbacks within calls */
};

struct weft_mpi_open_call {
	/* Where the wrapper's return address lies, and what it was. The call is over, though it
	 * never returned, once the stack has shrunk past that place or overwritten it. */
	void *const *anchor;
	void *anchor_value;
	weft_mpi_code callback; /* set while the library has handed control back to the program */
	/* Of a call to a Fortran binding, until that has made the C call of the same name. */
	const struct weft_mpi_function *awaited;
	bool written; /* its entry is in the stream */
	/* Its entry, where that was put off. */
	uint8_t flags;
	uint32_t name;
	uint64_t site, entered;
};

struct weft_mpi_thread {
	unsigned depth;
	struct weft_mpi_open_call open[WEFT_MPI_MAX_DEPTH];
} __attribute__((may_alias));

_Static_assert(sizeof(struct weft_mpi_thread) <= WEFT_PROBE_STATE_SIZE, "the state must fit");

/* Lives in the wrapper. The quick paths never pass its address on, so it can stay in registers. */
struct weft_mpi_call {
	struct weft_thread *thread;
	unsigned depth; /* of the calls around it */
	uint32_t name;  /* may have WEFT_NAME_FILTERED */
	uint64_t site;
	uint64_t ticks; /* for the next event */
};

WEFT_INLINE struct weft_mpi_thread *weft_mpi_thread(struct weft_thread *thread)
{
	return (struct weft_mpi_thread *)thread->mpi_state;
}

WEFT_INLINE struct weft_mpi_open_call *weft_mpi_open_call(const struct weft_mpi_call *call)
{
	return &weft_mpi_thread(call->thread)->open[call->depth];
}

/* Fills in a call, given its site, in the unusual cases. False where it is not to be recorded. */
bool weft_mpi_admit(struct weft_mpi_call *call, struct weft_mpi_function *function,
		    void *const *anchor);

/* Closes the open calls beyond `depth`, which will never return. */
void weft_mpi_abandon(struct weft_thread *thread, unsigned depth);

/* Writes an entry that was put off. */
void weft_mpi_enter_late(struct weft_thread *thread, unsigned depth);

/* The same for any call that is to show, and has no entry yet. */
WEFT_INLINE void weft_mpi_enter_if_due(struct weft_thread *thread, unsigned depth)
{
	const struct weft_mpi_open_call *open = &weft_mpi_thread(thread)->open[depth];

	if (WEFT_UNLIKELY(!open->written) && !open->flags)
		weft_mpi_enter_late(thread, depth);
}

/* The depth of the calls that are still open, seen from a wrapper with this anchor. */
WEFT_INLINE unsigned weft_mpi_open_depth(struct weft_thread *thread, void *const *anchor)
{
	const struct weft_mpi_thread *state = weft_mpi_thread(thread);
	unsigned depth = state->depth;

	while (depth && ((uintptr_t)anchor >= (uintptr_t)state->open[depth - 1].anchor ||
			 *state->open[depth - 1].anchor != state->open[depth - 1].anchor_value))
		depth--;
	return depth;
}

/* These must stand in the wrapper itself. Both processors keep the return address just above
 * the frame pointer. */
#define WEFT_MPI_NEXT(function)                                                                    \
	atomic_load_explicit(&(function)->next[weft_mpi_entry], memory_order_relaxed)
#define WEFT_MPI_ANCHOR ((void *const *)__builtin_frame_address(0) + 1)
#define WEFT_MPI_BEGIN(call, function)                                                             \
	weft_mpi_begin(call, function, WEFT_MPI_ANCHOR, __builtin_return_address(0))

/* False for a call that the library or another tool makes inside one of the program's. */
static inline bool weft_mpi_begin(struct weft_mpi_call *call, struct weft_mpi_function *function,
				  void *const *anchor, const void *site)
{
	struct weft_thread *thread = weft_this_thread;

	call->name = atomic_load_explicit(&function->name_id, memory_order_acquire);
	call->depth = 0;
	call->site = (uintptr_t)site;
	if (WEFT_UNLIKELY(!thread || weft_mpi_thread(thread)->depth || !call->name ||
			  !weft_mpi_is_running())) {
		struct weft_mpi_call admitted = {.site = call->site};

		if (!weft_mpi_admit(&admitted, function, anchor))
			return false;
		*call = admitted;
		thread = call->thread;
	} else {
		call->thread = thread;
		call->ticks = weft_clock();
	}
	weft_mpi_open_call(call)->anchor = anchor;
	weft_mpi_open_call(call)->anchor_value = *anchor;
	atomic_signal_fence(memory_order_seq_cst);
	weft_mpi_thread(thread)->depth = call->depth + 1;
	return true;
}

/* Records the event whose shape words are the further arguments. */
#define WEFT_MPI_EMIT(thread, ticks, operand, operand_count, ...)                                  \
	weft_emit(thread, ticks, (const uint64_t[]){__VA_ARGS__},                                  \
		  sizeof((const uint64_t[]){__VA_ARGS__}) / sizeof(uint64_t), operand,             \
		  operand_count)

/* The flags of a call that is not to show, or 0. */
WEFT_INLINE unsigned weft_mpi_concealment(const struct weft_mpi_call *call)
{
	return (atomic_load_explicit(&weft_paused, memory_order_relaxed) ? WEFT_MPI_HIDDEN : 0) |
	       (call->name & WEFT_NAME_FILTERED ? WEFT_MPI_FILTERED : 0);
}

/* The head for the entry of a call that is written even if it is not to show. */
WEFT_INLINE uint64_t weft_mpi_entering(const struct weft_mpi_call *call,
				       enum weft_mpi_event_type type, unsigned operand_count,
				       unsigned flags)
{
	weft_mpi_open_call(call)->written = true;
	return WEFT_HEAD(type, WEFT_ENTER, operand_count, flags | weft_mpi_concealment(call),
			 call->name & ~WEFT_NAME_FILTERED);
}

/* Puts off the entry, until the call turns out to need one. */
WEFT_INLINE void weft_mpi_defer(const struct weft_mpi_call *call)
{
	struct weft_mpi_open_call *open = weft_mpi_open_call(call);

	open->flags = weft_mpi_concealment(call);
	open->name = call->name & ~WEFT_NAME_FILTERED;
	open->site = call->site;
	open->entered = call->ticks;
}

/* Enters a call that holds no transfer, unless it is not to show. */
static inline void weft_mpi_enter(const struct weft_mpi_call *call)
{
	if (WEFT_UNLIKELY(weft_mpi_concealment(call))) {
		weft_mpi_defer(call);
		return;
	}
	weft_mpi_open_call(call)->written = true;
	WEFT_MPI_EMIT(call->thread, call->ticks, 0, 0,
		      WEFT_HEAD(WEFT_MPI_CALL, WEFT_ENTER, 0, 0, call->name), call->site);
}

/* Comes before any event that stays in the call or leaves it with a meaning. */
WEFT_INLINE void weft_mpi_require_entry(const struct weft_mpi_call *call)
{
	if (WEFT_UNLIKELY(!weft_mpi_open_call(call)->written))
		weft_mpi_enter_late(call->thread, call->depth);
}

/* Times the return. `waited`: the call may have seen what another thread or process did. */
WEFT_INLINE void weft_mpi_returned(struct weft_mpi_call *call, bool waited)
{
	call->ticks = waited ? weft_clock_fenced() : weft_clock();
}

/* Follows the event that leaves. */
WEFT_INLINE void weft_mpi_end(const struct weft_mpi_call *call)
{
	weft_mpi_open_call(call)->written = false;
	weft_mpi_thread(call->thread)->depth = call->depth;
}

static inline void weft_mpi_leave(const struct weft_mpi_call *call, unsigned flags)
{
	weft_mpi_enter_if_due(call->thread, call->depth);
	if (WEFT_LIKELY(weft_mpi_open_call(call)->written))
		WEFT_MPI_EMIT(call->thread, call->ticks, 0, 0,
			      WEFT_HEAD(WEFT_MPI_CALL, WEFT_LEAVE, 0, flags, 0));
	weft_mpi_end(call);
}

/* Leaves a call whose transfers, if any, took place unless it failed. */
WEFT_INLINE void weft_mpi_leave_with(const struct weft_mpi_call *call, int result)
{
	weft_mpi_leave(call, result == MPI_SUCCESS ? 0 : WEFT_MPI_VOID);
}
