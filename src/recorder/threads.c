#include "recorder/threads.h"

#include "recorder/clock.h"
#include "recorder/define.h"
#include "recorder/journal.h"
#include "recorder/modules.h"
#include "recorder/names.h"
#include "recorder/process.h"
#include "recorder/recorder.h"
#include "recorder/stream.h"
#include "recorder/system.h"

#include <errno.h>
#include <pthread.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/prctl.h>

WEFT_FIRST_VERSION(pthread_key_create);
WEFT_FIRST_VERSION(pthread_setspecific);

enum {
	WIPED_SIZE = offsetof(struct weft_thread, cursor),
	THREAD_NAME_SIZE = 16,
	SWEEP_STEPS = 2,
	/* Ended threads whose events wait in memory for the disk to have room. */
	MAX_WAITING = 16,
};

_Thread_local struct weft_thread *weft_this_thread __attribute__((tls_model("initial-exec")));

static pthread_key_t end_key;
static bool has_end_key;
static struct threads {
	struct weft_thread *all;
	struct weft_thread *idle;    /* ended, with an empty chunk */
	struct weft_thread *waiting; /* ended, with a chunk that the log had no room for */
	struct weft_thread *next_to_sweep;
	uint32_t last_stream;
	unsigned waiting_count;
	uint64_t lost;  /* events of ended threads */
	bool discarded; /* and others, which nobody counted */
} threads;

static void push(struct weft_thread **list, struct weft_thread *thread)
{
	thread->next_idle = *list;
	*list = thread;
}

static struct weft_thread *pop(struct weft_thread **list)
{
	struct weft_thread *thread = *list;

	if (thread)
		*list = thread->next_idle;
	return thread;
}

static void enlist(struct weft_thread *thread)
{
	if (thread->listed)
		return;
	thread->listed = true;
	thread->chunk = NULL; /* any that it had was the parent's */
	thread->next = threads.all;
	threads.all = thread;
}

static void retire(struct weft_thread *thread)
{
	bool written = true;

	weft_scratch_release(&thread->scratch);
	thread->tid = 0;
	if (thread->attached)
		written = weft_stream_end(thread);
	else
		enlist(thread);
	if (written) {
		push(&threads.idle, thread);
	} else if (thread->mapped || threads.waiting_count < MAX_WAITING) {
		threads.waiting_count += !thread->mapped;
		push(&threads.waiting, thread);
	} else {
		threads.lost += weft_stream_unwritten(thread);
		thread->chunk->size = thread->chunk->refused = 0;
		thread->chunk->lost = 0;
		push(&threads.idle, thread);
	}
}

static void write_waiting(void)
{
	while (threads.waiting && weft_stream_flush(threads.waiting)) {
		threads.waiting_count -= !threads.waiting->mapped;
		push(&threads.idle, pop(&threads.waiting));
	}
}

/* A thread that first records in its last destructors may end without calling ours. */
static void retire_if_gone(struct weft_thread *thread)
{
	if (thread->tid && syscall(SYS_tgkill, weft_process.pid, thread->tid, 0) != 0 &&
	    errno == ESRCH)
		retire(thread);
}

static void sweep(void)
{
	for (int step = 0; step < SWEEP_STEPS && threads.all; step++) {
		struct weft_thread *thread =
			threads.next_to_sweep ? threads.next_to_sweep : threads.all;

		threads.next_to_sweep = thread->next;
		retire_if_gone(thread);
	}
}

/* Waits for the last round of destructors, since those of other keys may record too. */
static void end_thread(void *value)
{
	struct weft_thread *thread = value;

	thread->end_ticks = weft_clock();
	if (++thread->destructor_rounds < PTHREAD_DESTRUCTOR_ITERATIONS) {
		pthread_setspecific(end_key, thread);
		return;
	}

	struct weft_guard guard = weft_process_lock();

	weft_this_thread = NULL;
	retire(thread);
	weft_process_unlock(guard);
}

/* Early, since glibc allocates for all keys but the first 32. */
void weft_threads_prepare(void)
{
	has_end_key = pthread_key_create(&end_key, end_thread) == 0;
}

static struct weft_thread *allocate(void)
{
	size_t page_size = getauxval(AT_PAGESZ);
	char *memory = weft_system_allocate(page_size + sizeof(struct weft_thread) - WIPED_SIZE);

	if (!memory)
		return NULL;
	weft_system_advise(memory, page_size, MADV_WIPEONFORK);
	return (struct weft_thread *)(memory + page_size - WIPED_SIZE);
}

static struct weft_thread *obtain(void)
{
	write_waiting();
	if (!threads.idle)
		sweep();

	struct weft_thread *thread = pop(&threads.idle);

	if (!thread)
		return allocate();
	thread->attached = false;
	thread->writer = 0;
	thread->tracked_depth = 0;
	thread->destructor_rounds = 0;
	thread->end_ticks = 0;
	memset(thread->mpi_state, 0, sizeof thread->mpi_state);
	return thread;
}

bool weft_threads_attach(struct weft_thread *thread)
{
	char name[THREAD_NAME_SIZE] = "";

	if (!weft_journal_open() || weft_excluded)
		return false;
	weft_modules_define_program();
	enlist(thread);
	thread->tid = (uint32_t)syscall(SYS_gettid);
	if (!thread->chunk)
		thread->chunk = weft_journal_add_slot(&thread->mapped);

	struct weft_thread_definition fields = {threads.last_stream + 1, thread->tid};

	syscall(SYS_prctl, PR_GET_NAME, name);
	weft_names_define();
	if (!thread->chunk ||
	    !weft_define_locked(WEFT_DEFINE_THREAD, &fields, sizeof fields, name)) {
		threads.discarded = true;
		return false;
	}
	weft_stream_start(thread, ++threads.last_stream);
	return true;
}

struct weft_thread *weft_thread_start(void)
{
	if (weft_process.state == WEFT_OFF || weft_process_is_borrowed())
		return NULL;

	struct weft_guard guard = weft_process_lock();
	struct weft_thread *thread = weft_this_thread; /* a signal handler may have come first */

	if (!thread && weft_journal_open()) {
		thread = weft_this_thread = obtain();
		if (thread)
			weft_threads_attach(thread);
		else
			threads.discarded = true;
	}
	weft_process_unlock(guard);
	if (thread && has_end_key)
		pthread_setspecific(end_key, thread);
	return thread;
}

void weft_threads_invalidate(void)
{
	for (struct weft_thread *thread = threads.all; thread; thread = thread->next) {
		thread->shapes_valid = false;
		thread->limit = NULL;
	}
}

bool weft_threads_persist(uint64_t *lost)
{
	write_waiting();
	for (struct weft_thread *thread = threads.all; thread; thread = thread->next)
		retire_if_gone(thread);
	*lost = threads.lost;
	for (struct weft_thread *thread = threads.all; thread; thread = thread->next)
		if (thread->attached && !weft_stream_persist(thread))
			*lost += weft_stream_unwritten(thread);
	return !threads.discarded;
}

void weft_threads_forget(void)
{
	threads = (struct threads){0};
}

void weft_threads_survive_fork(bool needs_wiping)
{
	struct weft_thread *thread = weft_this_thread;

	if (!thread)
		return;
	if (needs_wiping)
		memset(thread, 0, WIPED_SIZE);
	/* A signal handler forked in the middle of a record, which must end somewhere harmless. */
	if (thread->writer && thread->chunk)
		weft_system_map(thread->chunk, WEFT_SLOT_SIZE, -1, 0);
}
