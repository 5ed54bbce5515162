#include "recorder/ending.h"

#include "recorder/define.h"
#include "recorder/journal.h"
#include "recorder/process.h"
#include "recorder/threads.h"

#include <stdlib.h>

static void with_own_process(void (*action)(void))
{
	if (weft_process.state != WEFT_ON || weft_process_is_borrowed())
		return;

	struct weft_guard guard = weft_process_lock();

	action();
	weft_process_unlock(guard);
}

/* Where events were lost uncounted, the exit is left out, so that the trace reads as incomplete. */
static void define_exit(void)
{
	uint64_t lost;

	weft_process.exiting = true;
	if (!weft_journal_is_open())
		return;
	weft_threads_invalidate();
	if (weft_threads_persist(&lost))
		weft_define_exit(lost);
	weft_define_flush();
}

static void define_exec(void)
{
	uint64_t lost;

	if (!weft_journal_is_open())
		return;
	weft_threads_invalidate();
	if (weft_threads_persist(&lost))
		weft_define_tentative_exit(lost);
}

__attribute__((destructor)) void weft_ending_exit(void)
{
	with_own_process(define_exit);
}

void weft_ending_before_exec(void)
{
	with_own_process(define_exec);
}

void weft_ending_after_failed_exec(void)
{
	with_own_process(weft_journal_retract);
}

__attribute__((constructor)) static void watch_quick_exit(void)
{
	at_quick_exit(weft_ending_exit);
}
