/* Folds the calls that only look, and find nothing. Their entry is put off with weft_mpi_defer().
 */
#pragma once

#include "probes/mpi/probe/call.h"
#include "recorder/fold.h"

/* A microsecond, in ticks. More than that between two polls is work, and ends their fold. */
extern uint32_t weft_mpi_poll_gap __attribute__((visibility("hidden")));

/* Times the return of a call that found nothing, and leaves it. */
WEFT_INLINE void weft_mpi_finish_empty(struct weft_mpi_call *call, int result)
{
	const struct weft_mpi_open_call *open = weft_mpi_open_call(call);
	uint64_t entered = call->ticks;

	weft_mpi_returned(call, false);
	if (open->written || open->flags || result != MPI_SUCCESS ||
	    call->thread->last_ticks > entered || call->ticks - entered >= WEFT_LONGEST_FOLD) {
		weft_mpi_leave(call, 0);
		return;
	}
	weft_fold(call->thread,
		  (const uint64_t[]){
			  WEFT_HEAD(WEFT_MPI_POLLS, WEFT_ENTER, WEFT_FOLD_OPERANDS, 0, call->name),
			  call->site},
		  entered, call->ticks, weft_mpi_poll_gap);
	weft_mpi_end(call);
}

/* The same for a poll that only answers in `flag`. */
static inline void weft_mpi_finish_poll(struct weft_mpi_call *call, int result, const int *flag)
{
	if (result != MPI_SUCCESS || !*flag) {
		weft_mpi_finish_empty(call, result);
		return;
	}
	weft_mpi_returned(call, true);
	weft_mpi_leave(call, 0);
}
