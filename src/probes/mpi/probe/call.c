#include "probes/mpi/probe/call.h"

#include "probes/mpi/probe/lifecycle.h"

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
		open->awaited = NULL;
	}
}

/* A binding's call goes on as the C call of its name, which has the arguments that give it meaning.
 */
static bool take_over(struct weft_mpi_call *call, struct weft_mpi_open_call *binding,
		      const struct weft_mpi_function *function)
{
	if (!binding->awaited || binding->awaited->family != function->family)
		return false;
	binding->awaited = NULL;
	binding->flags = WEFT_MPI_HIDDEN;
	call->site = binding->site;
	call->ticks = binding->entered;
	return true;
}

bool weft_mpi_admit(struct weft_mpi_call *call, struct weft_mpi_function *function,
		    void *const *anchor)
{
	struct weft_thread *thread = weft_thread_get();

	if (!thread)
		return false;

	struct weft_mpi_thread *state = weft_mpi_thread(thread);
	unsigned depth = weft_mpi_open_depth(thread, anchor);

	weft_mpi_abandon(thread, depth);
	if (depth == WEFT_MPI_MAX_DEPTH)
		return false;

	struct weft_mpi_open_call *around = depth ? &state->open[depth - 1] : NULL;
	bool continues = around && !around->callback;

	if (continues && !take_over(call, around, function))
		return false;
	if (around && around->callback)
		call->site = (uintptr_t)weft_mpi_callback_site(around->callback,
							       (const void *)call->site);
	if (!function->name_id)
		function->name_id = weft_name_select(function->name);
	/* MPI may have been initialised past the shim, as through ctypes. */
	if (!weft_mpi_is_running())
		weft_mpi_notice_world(thread, weft_clock());
	call->thread = thread;
	call->depth = depth;
	call->name = function->name_id;
	if (!continues)
		call->ticks = weft_clock();
	return true;
}

void weft_mpi_enter_late(struct weft_thread *thread, unsigned depth)
{
	struct weft_mpi_open_call *open = &weft_mpi_thread(thread)->open[depth];

	open->written = true;
	WEFT_MPI_EMIT(thread, open->entered, 0, 0,
		      WEFT_HEAD(WEFT_MPI_CALL, WEFT_ENTER, 0, open->flags, open->name), open->site);
}
