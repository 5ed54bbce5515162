/* The life of a request: made, started, completed, cancelled or freed. */
#pragma once

#include "probes/mpi/probe/polls.h"
#include "probes/mpi/probe/status.h"

/* Set for good by the first receive with a wildcard. Until then no status tells anything new about
 * source and tag, and leaving them out makes completions alike. */
extern atomic_bool weft_mpi_wildcards_used __attribute__((visibility("hidden")));

WEFT_INLINE uint64_t weft_mpi_status_envelope(const MPI_Status *status)
{
	return atomic_load_explicit(&weft_mpi_wildcards_used, memory_order_relaxed)
		       ? weft_mpi_envelope(status->MPI_SOURCE, status->MPI_TAG)
		       : 0;
}

/* A truncated receive fails, but has consumed its message. */
WEFT_INLINE bool weft_mpi_transferred(int error)
{
	return WEFT_LIKELY(error == MPI_SUCCESS) || weft_mpi_error_class(error) == MPI_ERR_TRUNCATE;
}

/* Whether a Wait or Test got as far as its requests, so that its outputs mean something. */
WEFT_INLINE bool weft_mpi_accepted(int result)
{
	if (WEFT_LIKELY(result == MPI_SUCCESS))
		return true;

	int class = weft_mpi_error_class(result);

	return class != MPI_ERR_ARG && class != MPI_ERR_REQUEST && class != MPI_ERR_COUNT;
}

/* Puts `own` in the place of an ignored status. It is cleared because a send leaves most of it
 * alone, and leftovers would make every event a new shape. */
WEFT_INLINE MPI_Status *weft_mpi_status_or(MPI_Status *status, MPI_Status *own)
{
	if (status != MPI_STATUS_IGNORE)
		return status;
	*own = (MPI_Status){0};
	return own;
}

/* The handle, before a call that may overwrite it. */
WEFT_INLINE MPI_Request weft_mpi_request_at(const MPI_Request *request)
{
	return request ? *request : MPI_REQUEST_NULL;
}

/* An event whose only word is a handle. */
WEFT_INLINE void weft_mpi_emit_handle(const struct weft_mpi_call *call,
				      enum weft_mpi_event_type type, enum weft_step step,
				      uint64_t handle)
{
	weft_mpi_require_entry(call);
	WEFT_MPI_EMIT(call->thread, call->ticks, handle, 1, WEFT_HEAD(type, step, 1, 0, 0),
		      handle >> 32);
	if (step == WEFT_LEAVE)
		weft_mpi_end(call);
}

/* An event made of a handle and a status. */
WEFT_INLINE void weft_mpi_emit_outcome(const struct weft_mpi_call *call,
				       enum weft_mpi_event_type type, enum weft_step step,
				       unsigned flags, uint64_t handle, const MPI_Status *status)
{
	weft_mpi_require_entry(call);
	WEFT_MPI_EMIT(call->thread, call->ticks, handle, 1, WEFT_HEAD(type, step, 1, flags, 0),
		      handle >> 32, weft_mpi_status_envelope(status),
		      weft_mpi_status_bytes(status));
	if (step == WEFT_LEAVE)
		weft_mpi_end(call);
}

WEFT_INLINE unsigned weft_mpi_completion_flags(int error, const MPI_Status *status)
{
	return (WEFT_LIKELY(error == MPI_SUCCESS) ? 0
		: weft_mpi_transferred(error)     ? WEFT_MPI_TRUNCATED
						  : WEFT_MPI_VOID) |
	       (weft_mpi_status_cancelled(status) ? WEFT_MPI_CANCELLED : 0);
}

/* Leaves a call that made or freed `*request`, as `type` says. */
static inline void weft_mpi_leave_request(const struct weft_mpi_call *call,
					  enum weft_mpi_event_type type, int result,
					  const MPI_Request *request)
{
	if (WEFT_LIKELY(result == MPI_SUCCESS))
		weft_mpi_emit_handle(call, type, WEFT_LEAVE, WEFT_HANDLE(*request));
	else
		weft_mpi_leave(call, WEFT_MPI_VOID);
}

static inline void weft_mpi_start(const struct weft_mpi_call *call, int count,
				  const MPI_Request *requests)
{
	for (int i = 0; requests && i < count; i++)
		weft_mpi_emit_handle(call, WEFT_MPI_START, WEFT_STAY, WEFT_HANDLE(requests[i]));
}

static inline void weft_mpi_finish_peek(struct weft_mpi_call *call, int result, MPI_Request request,
					const int *flag, const MPI_Status *status)
{
	if (result != MPI_SUCCESS || !*flag || request == MPI_REQUEST_NULL) {
		weft_mpi_finish_poll(call, result, flag);
		return;
	}
	weft_mpi_returned(call, true);
	weft_mpi_emit_outcome(call, WEFT_MPI_PEEK, WEFT_LEAVE,
			      weft_mpi_completion_flags(result, status), WEFT_HANDLE(request),
			      status);
}

/* Times the return of a call that completes one request at most, and leaves it. `request` is null
 * if it completed none; `flag` is that of a Test form, or NULL. */
static inline void weft_mpi_finish_one(struct weft_mpi_call *call, int result, MPI_Request request,
				       const int *flag, const MPI_Status *status)
{
	if (flag && result == MPI_SUCCESS && !*flag) {
		weft_mpi_finish_empty(call, result);
		return;
	}

	bool completed = request != MPI_REQUEST_NULL && status;

	weft_mpi_returned(call, completed);
	if (completed)
		weft_mpi_emit_outcome(call, WEFT_MPI_COMPLETE, WEFT_LEAVE,
				      weft_mpi_completion_flags(result, status),
				      WEFT_HANDLE(request), status);
	else
		weft_mpi_leave(call, 0);
}
