/* The Wait and Test forms that take an array of requests. */
#pragma once

#include "probes/mpi/probe/call.h"

enum {
	WEFT_MPI_SMALL_BATCH = 32
};

/* The handles as they were before the call, which sets completed ones to null. */
struct weft_mpi_batch {
	int count; /* 0 where they could not be saved */
	MPI_Request *requests;
	struct weft_scratch own_scratch;
	MPI_Request few_requests[WEFT_MPI_SMALL_BATCH];
	MPI_Status few_statuses[WEFT_MPI_SMALL_BATCH];
};

/* Saves the handles. Where `statuses` is given and holds MPI_STATUSES_IGNORE, it is pointed at
 * room for `count` statuses. One of the functions below must follow. */
void weft_mpi_batch_save(struct weft_mpi_batch *batch, const struct weft_mpi_call *call, int count,
			 const MPI_Request *requests, MPI_Status **statuses);

/* Each of these times the return, writes the completions and leaves the call. `flag` is that of a
 * Test form, or NULL. */
void weft_mpi_finish_any(struct weft_mpi_call *call, struct weft_mpi_batch *batch, int result,
			 const int *index, const int *flag, const MPI_Status *status);
void weft_mpi_finish_all(struct weft_mpi_call *call, struct weft_mpi_batch *batch, int result,
			 const int *flag, const MPI_Status *statuses);
void weft_mpi_finish_some(struct weft_mpi_call *call, struct weft_mpi_batch *batch, int result,
			  const int *count, const int *indices, const MPI_Status *statuses);
