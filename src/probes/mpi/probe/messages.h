/* The calls that post a send or a receive, in their blocking, immediate and persistent forms. */
#pragma once

#include "probes/mpi/probe/call.h"
#include "probes/mpi/probe/requests.h"

static inline void weft_mpi_enter_send(const struct weft_mpi_call *call, unsigned flags,
				       MPI_Comm comm, int destination, int tag, uint64_t bytes)
{
	uint64_t head = weft_mpi_entering(call, WEFT_MPI_SEND, 0, flags);

	WEFT_MPI_EMIT(call->thread, call->ticks, 0, 0, head, call->site, WEFT_HANDLE(comm),
		      weft_mpi_envelope(destination, tag), bytes);
}

WEFT_INLINE uint64_t weft_mpi_wanted(int source, int tag)
{
	if (WEFT_UNLIKELY(source == MPI_ANY_SOURCE || tag == MPI_ANY_TAG) &&
	    !atomic_load_explicit(&weft_mpi_wildcards_used, memory_order_relaxed))
		weft_mpi_wildcards_used = true;
	return weft_mpi_envelope(source, tag);
}

static inline void weft_mpi_enter_receive(const struct weft_mpi_call *call, unsigned flags,
					  MPI_Comm comm, int source, int tag)
{
	uint64_t head = weft_mpi_entering(call, WEFT_MPI_RECEIVE, 0, flags);

	WEFT_MPI_EMIT(call->thread, call->ticks, 0, 0, head, call->site, WEFT_HANDLE(comm),
		      weft_mpi_wanted(source, tag));
}

/* The second half of a Sendrecv, or what an MPI_Improbe turned out to be. */
static inline void weft_mpi_add_receive(const struct weft_mpi_call *call, unsigned flags,
					MPI_Comm comm, int source, int tag)
{
	weft_mpi_require_entry(call);
	WEFT_MPI_EMIT(call->thread, call->ticks, 0, 0,
		      WEFT_HEAD(WEFT_MPI_RECEIVE, WEFT_STAY, 0, flags, 0), WEFT_HANDLE(comm),
		      weft_mpi_wanted(source, tag));
}

/* MPICH, as of 5.0, leaves the status of an MPI_Isendrecv unset, so a wildcard stays unresolved. */
static inline void weft_mpi_add_immediate_receive(const struct weft_mpi_call *call, MPI_Comm comm,
						  int source, int tag)
{
#ifdef MPICH_NUMVERSION
	weft_mpi_add_receive(call, WEFT_MPI_NO_STATUS, comm, source, tag);
	if (source != MPI_PROC_NULL && (source == MPI_ANY_SOURCE || tag == MPI_ANY_TAG))
		WEFT_MPI_COMPLAIN_ONCE(
			"MPICH does not tell what an MPI_Isendrecv with a wildcard "
			"received: the messages that it may have taken are unmatched");
#else
	weft_mpi_add_receive(call, 0, comm, source, tag);
#endif
}

static inline void weft_mpi_leave_received(const struct weft_mpi_call *call, int result,
					   const MPI_Status *status)
{
	if (WEFT_UNLIKELY(!weft_mpi_transferred(result) || !status)) {
		weft_mpi_leave(call, WEFT_MPI_VOID);
		return;
	}
	weft_mpi_require_entry(call);
	WEFT_MPI_EMIT(call->thread, call->ticks, 0, 0,
		      WEFT_HEAD(WEFT_MPI_STATUS, WEFT_LEAVE, 0,
				result == MPI_SUCCESS ? 0 : WEFT_MPI_TRUNCATED, 0),
		      weft_mpi_status_envelope(status), weft_mpi_status_bytes(status));
	weft_mpi_end(call);
}

static inline void weft_mpi_leave_matched(const struct weft_mpi_call *call, bool matched,
					  const MPI_Message *message, const MPI_Status *status)
{
	if (matched)
		weft_mpi_emit_outcome(call, WEFT_MPI_MATCHED, WEFT_LEAVE, 0, WEFT_HANDLE(*message),
				      status);
	else
		weft_mpi_leave(call, WEFT_MPI_VOID);
}

static inline void weft_mpi_finish_improbe(struct weft_mpi_call *call, int result, const int *flag,
					   MPI_Comm comm, int source, int tag,
					   const MPI_Message *message, const MPI_Status *status)
{
	if (result != MPI_SUCCESS || !*flag) {
		weft_mpi_finish_empty(call, result);
		return;
	}
	/* Its turn among other threads' receives lies within the call; the start stands for it. */
	weft_mpi_add_receive(call, 0, comm, source, tag);
	weft_mpi_returned(call, true);
	weft_mpi_leave_matched(call, true, message, status);
}

static inline void weft_mpi_enter_claim(const struct weft_mpi_call *call,
					const MPI_Message *message)
{
	uint64_t handle = message ? WEFT_HANDLE(*message) : 0;
	uint64_t head = weft_mpi_entering(call, WEFT_MPI_CLAIM, 1, 0);

	WEFT_MPI_EMIT(call->thread, call->ticks, handle, 1, head, call->site, handle >> 32);
}
