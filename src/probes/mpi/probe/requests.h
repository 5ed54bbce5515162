/* The life of a request: made, started, completed, cancelled or freed. */
#pragma once

#include "probes/mpi/probe/call.h"
#include "probes/mpi/probe/status.h"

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
		      handle >> 32, weft_mpi_envelope(status->MPI_SOURCE, status->MPI_TAG),
		      weft_mpi_status_bytes(status));
	if (step == WEFT_LEAVE)
		weft_mpi_end(call);
}

WEFT_INLINE void weft_mpi_emit_completion(const struct weft_mpi_call *call, enum weft_step step,
					  MPI_Request request, int error, const MPI_Status *status)
{
	bool moved_data = weft_mpi_transferred(error) && !weft_mpi_status_cancelled(status);

	weft_mpi_emit_outcome(call, WEFT_MPI_COMPLETE, step, moved_data ? 0 : WEFT_MPI_VOID,
			      WEFT_HANDLE(request), status);
}

/* Leaves a call that made, cancelled or freed `*request`, as `type` says. */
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

/* Times the return of a call that completes one request at most, and leaves it. `request` is null
 * if it completed none. */
static inline void weft_mpi_finish_one(struct weft_mpi_call *call, int result, MPI_Request request,
				       const MPI_Status *status)
{
	bool completed = request != MPI_REQUEST_NULL && status;

	weft_mpi_returned(call, completed);
	if (completed)
		weft_mpi_emit_completion(call, WEFT_LEAVE, request, result, status);
	else
		weft_mpi_leave(call, 0);
}
