#include "recorder/process.h"

#include "journal/folder.h"
#include "recorder/complain.h"
#include "recorder/filter.h"
#include "recorder/journal.h"
#include "recorder/modules.h"
#include "recorder/names.h"
#include "recorder/recorder.h"
#include "recorder/sample.h"
#include "recorder/settings.h"
#include "recorder/system.h"
#include "recorder/threads.h"

#include <errno.h>
#include <linux/futex.h>
#include <pthread.h>
#include <string.h>
#include <sys/mman.h>

enum lock_state {
	FREE,
	HELD,
	CONTENDED,
};

/* The kernel zeroes this in a forked child, also after a fork that runs no handlers. So the child
 * finds the lock free, and knows that the rest of the state is its parent's. */
struct wiped {
	atomic_int lock;
	bool settled;
};

struct weft_process weft_process;

static struct wiped *_Atomic wiped_page;
static struct wiped never_wiped;

static struct wiped *get_wiped(void)
{
	struct wiped *page = wiped_page, *installed = NULL;

	if (page)
		return page;
	page = weft_system_allocate(sizeof *page);
	if (!page || !weft_system_advise(page, sizeof *page, MADV_WIPEONFORK)) {
		weft_system_unmap(page, sizeof *page);
		page = &never_wiped;
	}
	if (!atomic_compare_exchange_strong(&wiped_page, &installed, page) && page != &never_wiped)
		weft_system_unmap(page, sizeof *page);
	return wiped_page;
}

static void after_fork_in_child(void)
{
	/* Old kernels and some emulators do not wipe. */
	bool stale = weft_process_is_borrowed();

	if (stale)
		*wiped_page = (struct wiped){0};

	struct weft_guard guard = weft_process_lock();

	weft_threads_survive_fork(stale);
	weft_process_unlock(guard);
}

static void decide(void)
{
	char buffers[32];

	if (!weft_setting_read(WEFT_FOLDER_VARIABLE "=", weft_process.folder,
			       sizeof weft_process.folder)) {
		weft_process.state = WEFT_OFF;
		return;
	}
	weft_process.may_map =
		wiped_page != &never_wiped &&
		!(weft_setting_read(WEFT_BUFFERS_VARIABLE "=", buffers, sizeof buffers) &&
		  strcmp(buffers, "private") == 0);
	weft_filter_read();
	weft_clock_choose();
	weft_process.start = weft_clock_sample();
	weft_complain_prepare();
	weft_threads_prepare();
	weft_process.state = WEFT_ON;
}

static void forget_parent(void)
{
	weft_process.exiting = false;
	weft_process.forked = true;
	weft_process.start = weft_clock_sample();
	weft_journal_forget();
	weft_threads_forget();
	weft_modules_forget();
	weft_names_forget();
}

struct weft_guard weft_process_lock(void)
{
	struct weft_guard guard = {.error = errno};

	guard.signals = weft_system_mask_signals(UINT64_MAX);

	struct wiped *page = get_wiped();
	int expected = FREE;

	if (!atomic_compare_exchange_strong(&page->lock, &expected, HELD))
		while (atomic_exchange(&page->lock, CONTENDED) != FREE)
			syscall(SYS_futex, &page->lock, FUTEX_WAIT_PRIVATE, CONTENDED, NULL);
	if (!page->settled) {
		page->settled = true;
		weft_process.pid = (uint32_t)syscall(SYS_getpid);
		weft_process.parent_pid = (uint32_t)syscall(SYS_getppid);
		if (weft_process.state == WEFT_UNDECIDED)
			decide();
		else if (weft_process.state == WEFT_ON)
			forget_parent();
	}
	return guard;
}

void weft_process_unlock(struct weft_guard guard)
{
	struct wiped *page = wiped_page;

	if (atomic_exchange(&page->lock, FREE) == CONTENDED)
		syscall(SYS_futex, &page->lock, FUTEX_WAKE_PRIVATE, 1);
	weft_system_mask_signals(guard.signals);
	errno = guard.error;
}

bool weft_process_is_borrowed(void)
{
	struct wiped *page = wiped_page;

	return page && page->settled && weft_process.pid != (uint32_t)syscall(SYS_getpid);
}

bool weft_recorder_enabled(void)
{
	if (weft_process.state == WEFT_UNDECIDED)
		weft_process_unlock(weft_process_lock());
	return weft_process.state == WEFT_ON;
}

__attribute__((constructor)) static void load(void)
{
	if (weft_recorder_enabled())
		pthread_atfork(NULL, NULL, after_fork_in_child);
}
