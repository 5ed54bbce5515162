/* The calls on windows and files. */
#pragma once

#include "probes/mpi/probe/call.h"
#include "probes/mpi/probe/status.h"

static inline void weft_mpi_window_made(const struct weft_mpi_call *call, MPI_Win window,
					MPI_Comm comm)
{
	weft_mpi_require_entry(call);
	WEFT_MPI_EMIT(call->thread, call->ticks, 0, 0,
		      WEFT_HEAD(WEFT_MPI_WINDOW, WEFT_STAY, 0, 0, 0), WEFT_HANDLE(window),
		      WEFT_HANDLE(comm));
}

static inline void weft_mpi_enter_access(const struct weft_mpi_call *call, MPI_Win window,
					 int target, uint64_t given, uint64_t fetched)
{
	if (weft_mpi_concealment(call)) {
		weft_mpi_defer(call);
		return;
	}

	uint64_t head = weft_mpi_entering(call, WEFT_MPI_ACCESS, 0, 0);

	WEFT_MPI_EMIT(call->thread, call->ticks, 0, 0, head, call->site, WEFT_HANDLE(window),
		      WEFT_PAIR(target < 0 ? WEFT_MPI_NOBODY : target, 0), given, fetched);
}

/* `target` is NULL for a call that concerns them all. */
static inline void weft_mpi_enter_sync(const struct weft_mpi_call *call, MPI_Win window,
				       const int *target, enum weft_mpi_sync sync)
{
	int rank = !target ? WEFT_MPI_ANY : *target < 0 ? WEFT_MPI_NOBODY : *target;
	uint64_t head = weft_mpi_entering(call, WEFT_MPI_SYNC, 0, 0);

	WEFT_MPI_EMIT(call->thread, call->ticks, 0, 0, head, call->site, WEFT_HANDLE(window),
		      WEFT_PAIR(rank, sync));
}

static inline void weft_mpi_file_opened(const struct weft_mpi_call *call, MPI_File file,
					const char *path)
{
	uint32_t name = weft_name_intern(path);

	weft_mpi_require_entry(call);
	WEFT_MPI_EMIT(call->thread, call->ticks, 0, 0,
		      WEFT_HEAD(WEFT_MPI_FILE, WEFT_STAY, 0, 0, name), WEFT_HANDLE(file));
	WEFT_MPI_EMIT(call->thread, call->ticks, 0, 0, WEFT_HEAD(WEFT_MPI_IO, WEFT_STAY, 0, 0, 0),
		      WEFT_HANDLE(file), WEFT_MPI_ON_FILE, 0);
}

static inline void weft_mpi_enter_io(const struct weft_mpi_call *call, MPI_File file,
				     enum weft_mpi_io kind, uint64_t bytes)
{
	if (weft_mpi_concealment(call)) {
		weft_mpi_defer(call);
		return;
	}

	uint64_t head = weft_mpi_entering(call, WEFT_MPI_IO, 0, 0);

	WEFT_MPI_EMIT(call->thread, call->ticks, 0, 0, head, call->site, WEFT_HANDLE(file), kind,
		      bytes);
}

/* Of the status only the size is defined. */
static inline void weft_mpi_leave_io(const struct weft_mpi_call *call, int result,
				     const MPI_Status *status)
{
	if (result != MPI_SUCCESS || !status || !weft_mpi_open_call(call)->written) {
		weft_mpi_leave(call, 0);
		return;
	}
	WEFT_MPI_EMIT(call->thread, call->ticks, 0, 0,
		      WEFT_HEAD(WEFT_MPI_STATUS, WEFT_LEAVE, 0, 0, 0), 0,
		      weft_mpi_status_bytes(status));
	weft_mpi_end(call);
}
