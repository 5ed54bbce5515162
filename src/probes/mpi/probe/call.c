#include "probes/mpi/probe/call.h"

#include "probes/mpi/probe/lifecycle.h"

static bool is_over(const struct weft_mpi_open_call *open, void *const *new_anchor)
{
	return (uintptr_t)new_anchor >= (uintptr_t)open->anchor ||
	       *open->anchor != open->anchor_value;
}

void weft_mpi_abandon(struct weft_thread *thread, unsigned depth)
{
	struct weft_mpi_thread *state = weft_mpi_thread(thread);
	uint64_t head =
		WEFT_HEAD(WEFT_MPI_CALL, WEFT_LEAVE, 0, WEFT_MPI_ABANDONED | WEFT_MPI_VOID, 0);

	while (state->depth > depth) {
		struct weft_mpi_open_call *open = &state->open[--state->depth];

		/* When it ended is unknown; what the program has done since is not MPI's time. */
		if (open->written)
			WEFT_MPI_EMIT(thread, thread->last_ticks, 0, 0, head);
		open->written = false;
		open->callback = NULL;
	}
}

struct weft_thread *weft_mpi_admit(struct weft_mpi_function *function, void *const *anchor)
{
	struct weft_thread *thread = weft_thread_get();

	if (!thread)
		return NULL;

	struct weft_mpi_thread *state = weft_mpi_thread(thread);
	unsigned depth = state->depth;

	while (depth && is_over(&state->open[depth - 1], anchor))
		depth--;
	weft_mpi_abandon(thread, depth);
	if (depth == WEFT_MPI_MAX_DEPTH || (depth && !state->open[depth - 1].callback))
		return NULL;
	if (!function->name_id)
		function->name_id = weft_name_intern(function->name);
	/* MPI may have been initialised past the shim, as through ctypes. */
	if (!weft_mpi_is_running())
		weft_mpi_notice_world(thread, weft_clock());
	return thread;
}

void weft_mpi_enter_late(struct weft_thread *thread, unsigned depth, uint32_t name, uint64_t site,
			 uint64_t ticks)
{
	weft_mpi_thread(thread)->open[depth].written = true;
	WEFT_MPI_EMIT(thread, ticks, 0, 0,
		      WEFT_HEAD(WEFT_MPI_CALL, WEFT_ENTER, 0, WEFT_MPI_HIDDEN, name), site);
}
