#include "probes/mpi/probe/batches.h"

#include "probes/mpi/probe/requests.h"

#include <string.h>

static void *reserve(struct weft_mpi_batch *batch, const struct weft_mpi_call *call, size_t size)
{
	bool in_callback = false;

	for (unsigned i = 0; i < call->depth; i++)
		in_callback |= weft_mpi_thread(call->thread)->open[i].callback != NULL;

	/* There, the call around this one may be using the thread's scratch. */
	void *memory = weft_scratch_reserve(
		in_callback ? &batch->own_scratch : &call->thread->scratch, size);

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
			 const int *index, const int *flag, const MPI_Status *status)
{
	bool indexed = index && weft_mpi_accepted(result);

	weft_mpi_finish_one(call, result, saved_request(batch, indexed ? *index : -1), flag,
			    status);
	release(batch);
}

/* The error fields of statuses are set only by a call that returns this class. */
static bool has_errors_in_statuses(int result)
{
	return result != MPI_SUCCESS && weft_mpi_error_class(result) == MPI_ERR_IN_STATUS;
}

/* How many requests from the first on have evenly spaced handles and the same outcome. Libraries
 * take requests from a pool, and give one handle to all sends that finished at once. */
static int run_length(const MPI_Request *requests, const MPI_Status *statuses, int most,
		      int64_t *stride)
{
	uint64_t next = WEFT_HANDLE(requests[1]);
	int64_t step = (int64_t)(next - WEFT_HANDLE(requests[0]));
	bool envelopes = atomic_load_explicit(&weft_mpi_wildcards_used, memory_order_relaxed);
	const MPI_Status first = statuses[0];
	int length = 1;

	if (step <= -WEFT_MPI_STRIDE_LIMIT || step >= WEFT_MPI_STRIDE_LIMIT)
		return 1;
	for (; length < most; length++, next += (uint64_t)step) {
		const MPI_Status *status = &statuses[length];

		if (WEFT_HANDLE(requests[length]) != next ||
		    !weft_mpi_status_same_outcome(status, &first) ||
		    (envelopes &&
		     (status->MPI_SOURCE != first.MPI_SOURCE || status->MPI_TAG != first.MPI_TAG)))
			break;
	}
	*stride = step;
	return length;
}

WEFT_INLINE void emit_completion(const struct weft_mpi_call *call, MPI_Request request, int error,
				 const MPI_Status *status)
{
	if (request != MPI_REQUEST_NULL &&
	    (error == MPI_SUCCESS || weft_mpi_error_class(error) != MPI_ERR_PENDING))
		weft_mpi_emit_outcome(call, WEFT_MPI_COMPLETE, WEFT_STAY,
				      weft_mpi_completion_flags(error, status),
				      WEFT_HANDLE(request), status);
}

/* For a call in which all requests completed well. */
static void emit_runs(struct weft_mpi_call call, const MPI_Request *requests,
		      const MPI_Status *statuses, int count)
{
	for (int i = 0, length; i < count; i += length) {
		int most = count - i < WEFT_MPI_LONGEST_RUN ? count - i : WEFT_MPI_LONGEST_RUN;
		int64_t stride = 0;
		uint64_t handle = WEFT_HANDLE(requests[i]);

		length = most > 1 && requests[i] != MPI_REQUEST_NULL
				 ? run_length(requests + i, statuses + i, most, &stride)
				 : 1;
		if (length == 1) {
			emit_completion(&call, requests[i], MPI_SUCCESS, &statuses[i]);
			continue;
		}
		weft_mpi_require_entry(&call);
		WEFT_MPI_EMIT(call.thread, call.ticks,
			      WEFT_PAIR(handle, WEFT_MPI_RUN(stride, length)), 2,
			      WEFT_HEAD(WEFT_MPI_COMPLETE, WEFT_STAY, 2,
					weft_mpi_completion_flags(MPI_SUCCESS, &statuses[i]), 0),
			      handle >> 32, weft_mpi_status_envelope(&statuses[i]),
			      weft_mpi_status_bytes(&statuses[i]));
	}
}

/* Status i belongs to request `indices[i]`, or to request i without `indices`. */
static void finish(struct weft_mpi_call *call, struct weft_mpi_batch *batch, int result, int count,
		   const int *indices, const MPI_Status *statuses)
{
	weft_mpi_returned(call, count > 0);
	count = count < batch->count ? count : batch->count;
	if (result == MPI_SUCCESS && !indices)
		emit_runs(*call, batch->requests, statuses, count);
	else
		for (int i = 0; i < count; i++)
			emit_completion(call, saved_request(batch, indices ? indices[i] : i),
					result == MPI_SUCCESS ? MPI_SUCCESS : statuses[i].MPI_ERROR,
					&statuses[i]);
	weft_mpi_leave(call, 0);
}

void weft_mpi_finish_all(struct weft_mpi_call *call, struct weft_mpi_batch *batch, int result,
			 const int *flag, const MPI_Status *statuses)
{
	bool reported = result == MPI_SUCCESS || has_errors_in_statuses(result);

	if (result == MPI_SUCCESS && flag && !*flag)
		weft_mpi_finish_empty(call, result);
	else
		finish(call, batch, result, reported ? batch->count : 0, NULL, statuses);
	release(batch);
}

void weft_mpi_finish_some(struct weft_mpi_call *call, struct weft_mpi_batch *batch, int result,
			  const int *count, const int *indices, const MPI_Status *statuses)
{
	bool reported = result == MPI_SUCCESS || has_errors_in_statuses(result);

	if (result == MPI_SUCCESS && *count == 0)
		weft_mpi_finish_empty(call, result);
	else
		finish(call, batch, result, reported && *count != MPI_UNDEFINED ? *count : 0,
		       indices, statuses);
	release(batch);
}
