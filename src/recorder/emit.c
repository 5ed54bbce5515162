/* The slow path of an event: decides whether it can be written, and does the periodic work. */
#include "recorder/clock.h"
#include "recorder/names.h"
#include "recorder/process.h"
#include "recorder/recorder.h"
#include "recorder/sample.h"
#include "recorder/stream.h"
#include "recorder/system.h"
#include "recorder/threads.h"

#include <signal.h>

enum {
	/* The fast path gets this much room at a time. As its events are close together, the slow
	 * path then has a turn about every second at least. */
	STRIDE_WORDS = 1024,
	PRIVATE_FLUSH_NS = 1000 * 1000 * 1000,
	RETRY_NS = 10 * 1000 * 1000,
	/* The kernel puts at least this between a handler's frames and those that it interrupted.
	 */
	SIGNAL_FRAME_SIZE = 1024,
};

/* Tells a handler that interrupted the writer from code that runs after a longjmp out of one. */
static bool interrupts_writer(const struct weft_thread *thread, uintptr_t frame)
{
	stack_t alternate = {0};

	syscall(SYS_sigaltstack, NULL, &alternate);

	bool writer_on_alternate = thread->writer - (uintptr_t)alternate.ss_sp < alternate.ss_size;
	bool on_alternate = alternate.ss_flags & SS_ONSTACK;

	if (on_alternate != writer_on_alternate)
		return on_alternate;
	return frame + SIGNAL_FRAME_SIZE < thread->writer;
}

static bool has_room(const struct weft_thread *thread)
{
	return thread->cursor < thread->chunk->data + WEFT_EVENT_WORDS && !thread->chunk->lost;
}

static bool is_ready(const struct weft_thread *thread, uint32_t name)
{
	return thread->attached && has_room(thread) && name <= weft_names_defined;
}

static bool make_ready(struct weft_thread *thread, uint64_t ticks, uint32_t name)
{
	if (weft_process.state != WEFT_ON || (thread->listed && ticks < thread->retry_due))
		return false;

	struct weft_guard guard = weft_process_lock();

	if (thread->attached || weft_threads_attach(thread)) {
		weft_names_define();
		if (!has_room(thread))
			weft_stream_flush(thread);
	}

	bool ready = is_ready(thread, name);

	if (!ready) {
		struct weft_clock_sample now = weft_clock_sample();

		thread->retry_due =
			now.ticks + weft_clock_ticks_in(RETRY_NS, weft_process.start, now);
	}
	weft_process_unlock(guard);
	return ready;
}

static void flush(struct weft_thread *thread)
{
	struct weft_guard guard = weft_process_lock();

	weft_stream_flush(thread);
	weft_process_unlock(guard);
}

/* A sample each time that the process's age doubles: however it ends, the clock's frequency is then
 * known over at least half of its life. */
static void do_chores(struct weft_thread *thread)
{
	struct weft_clock_sample now = weft_clock_stamp(thread->chunk);
	uint64_t wait = now.ticks - weft_process.start.ticks;

	if (!thread->mapped) {
		uint64_t longest = weft_clock_ticks_in(PRIVATE_FLUSH_NS, weft_process.start, now);

		if (wait > longest)
			wait = longest;
		flush(thread);
	}
	thread->chores_due = now.ticks + wait;
}

static void extend_limit(struct weft_thread *thread)
{
	uint32_t *end = thread->chunk->data + WEFT_EVENT_WORDS;

	/* Nobody will flush a private buffer after the exit, so each event goes straight out. */
	if (!thread->mapped && weft_process.exiting) {
		flush(thread);
		return;
	}
	thread->limit = end - thread->cursor > STRIDE_WORDS ? thread->cursor + STRIDE_WORDS : end;
	/* Another thread may have cleared the limit just before. */
	if (!thread->shapes_valid)
		thread->limit = NULL;
}

static void record(struct weft_thread *thread, uint64_t ticks, const uint64_t *shape,
		   unsigned words, uint64_t operands)
{
	uint32_t name = WEFT_HEAD_NAME(shape[0]);

	if (WEFT_UNLIKELY(!is_ready(thread, name)) && !make_ready(thread, ticks, name)) {
		atomic_store_explicit(&thread->limit, NULL, memory_order_relaxed);
		if (thread->attached)
			thread->chunk->lost++;
		return;
	}
	if (WEFT_UNLIKELY(!thread->shapes_valid)) {
		thread->shapes_valid = true;
		weft_stream_forget_shapes(thread);
	}
	weft_stream_write(thread, ticks, shape, words, operands);
	if (WEFT_UNLIKELY(ticks >= thread->chores_due))
		do_chores(thread);
	if (WEFT_UNLIKELY(thread->cursor >= thread->limit))
		extend_limit(thread);
}

void weft_emit_slowly(struct weft_thread *thread, uint64_t ticks, const uint64_t *shape,
		      unsigned words, uint64_t operands)
{
	uintptr_t frame = (uintptr_t)__builtin_dwarf_cfa();
	uint32_t name = WEFT_HEAD_NAME(shape[0]);

	if (WEFT_UNLIKELY(weft_excluded))
		return;
	/* A region that weft_region() did not give. It never gets a code, so it always comes here.
	 */
	if (WEFT_UNLIKELY(name > weft_names_known ||
			  (!name && WEFT_HEAD_TYPE(shape[0]) <= WEFT_EVENT_COUNTER)))
		return;
	if (WEFT_UNLIKELY(thread->writer)) {
		if (interrupts_writer(thread, frame)) {
			if (thread->attached)
				thread->chunk->refused++;
			return;
		}
		thread->writer = frame;
		if (thread->attached)
			weft_stream_repair(thread);
	}
	thread->writer = frame;
	atomic_signal_fence(memory_order_seq_cst);
	record(thread, ticks, shape, words, operands);
	atomic_signal_fence(memory_order_seq_cst);
	thread->writer = 0;
}
