#include "probes/mpi/probe/batches.h"

#include "probes/mpi/probe/requests.h"

#include <string.h>

static void *reserve(struct weft_mpi_batch *batch, const struct weft_mpi_call *call, size_t size)
{
	/* Inside a callback, the call around this one may be using the thread's scratch. */
	void *memory = weft_scratch_reserve(
		call->depth ? &batch->own_scratch : &call->thread->scratch, size);

	if (!memory)
		WEFT_MPI_COMPLAIN_ONCE("out of memory: some completions of MPI requests are not "
				       "recorded");
	return memory;
}

void weft_mpi_batch_save(struct weft_mpi_batch *batch, const struct weft_mpi_call *call, int count,
			 const MPI_Request *requests, MPI_Status **statuses)
{
	batch->count = 0;
	batch->requests = batch->few_requests;
	batch->own_scratch = (struct weft_scratch){0};
	if (count <= 0 || !requests)
		return;

	bool ignored = statuses && *statuses == MPI_STATUSES_IGNORE;
	size_t requests_size = (size_t)count * sizeof(MPI_Request);
	size_t statuses_size = ignored ? (size_t)count * sizeof(MPI_Status) : 0;
	void *own_statuses = batch->few_statuses;

	if (count > WEFT_MPI_SMALL_BATCH) {
		own_statuses = reserve(batch, call, statuses_size + requests_size);
		if (!own_statuses)
			return;
		batch->requests = (MPI_Request *)((char *)own_statuses + statuses_size);
	}
	batch->count = count;
	memcpy(batch->requests, requests, requests_size);
	if (ignored)
		*statuses = memset(own_statuses, 0, statuses_size);
}

static void release(struct weft_mpi_batch *batch)
{
	if (batch->own_scratch.memory)
		weft_scratch_release(&batch->own_scratch);
}

/* Null for MPI_UNDEFINED, which is no index. */
static MPI_Request saved_request(const struct weft_mpi_batch *batch, int index)
{
	return index >= 0 && index < batch->count ? batch->requests[index] : MPI_REQUEST_NULL;
}

void weft_mpi_finish_any(struct weft_mpi_call *call, struct weft_mpi_batch *batch, int result,
			 const int *index, const MPI_Status *status)
{
	bool indexed = index && weft_mpi_accepted(result);

	weft_mpi_finish_one(call, result, saved_request(batch, indexed ? *index : -1), status);
	release(batch);
}

/* The error fields of statuses are set only by a call that returns this class. */
static bool has_errors_in_statuses(int result)
{
	return result != MPI_SUCCESS && weft_mpi_error_class(result) == MPI_ERR_IN_STATUS;
}

/* Status i belongs to request `indices[i]`, or to request i without `indices`. */
static void finish(struct weft_mpi_call *call, struct weft_mpi_batch *batch, int result, int count,
		   const int *indices, const MPI_Status *statuses)
{
	weft_mpi_returned(call, count > 0);

	/* A copy, which the stores into the stream cannot alias. */
	const struct weft_mpi_call returned = *call;

	for (int i = 0; i < count && i < batch->count; i++) {
		MPI_Request request =
			indices ? saved_request(batch, indices[i]) : batch->requests[i];

		if (request == MPI_REQUEST_NULL)
			continue;

		int error = result == MPI_SUCCESS ? MPI_SUCCESS : statuses[i].MPI_ERROR;

		if (error == MPI_SUCCESS || weft_mpi_error_class(error) != MPI_ERR_PENDING)
			weft_mpi_emit_completion(&returned, WEFT_STAY, request, error,
						 &statuses[i]);
	}
	weft_mpi_leave(call, 0);
	release(batch);
}

void weft_mpi_finish_all(struct weft_mpi_call *call, struct weft_mpi_batch *batch, int result,
			 const int *flag, const MPI_Status *statuses)
{
	bool reported = result == MPI_SUCCESS ? !flag || *flag : has_errors_in_statuses(result);

	finish(call, batch, result, reported ? batch->count : 0, NULL, statuses);
}

void weft_mpi_finish_some(struct weft_mpi_call *call, struct weft_mpi_batch *batch, int result,
			  const int *count, const int *indices, const MPI_Status *statuses)
{
	bool reported = result == MPI_SUCCESS || has_errors_in_statuses(result);

	finish(call, batch, result, reported && *count != MPI_UNDEFINED ? *count : 0, indices,
	       statuses);
}
