#include "probes/mpi/probe/fortran.h"

#include "probes/mpi/probe/call.h"

#define AS_IS(name) name

/* Another tool's binding calls the profiling name of the library's. */
static bool inside_binding(void *const *anchor)
{
	struct weft_thread *thread = weft_this_thread;
	unsigned depth = thread ? weft_mpi_open_depth(thread, anchor) : 0;

	return depth && !weft_mpi_thread(thread)->open[depth - 1].callback;
}

static uintptr_t wrap_callback(const struct weft_mpi_function *function, unsigned index,
			       uintptr_t word)
{
	return function->callbacks >> index & 1
		       ? (uintptr_t)weft_mpi_callback_wrap((weft_mpi_code)word)
		       : word;
}

uintptr_t weft_mpi_wrap_fortran(WEFT_MPI_FORTRAN_WORDS(WEFT_MPI_WORD))
{
	const struct weft_mpi_fortran_name *name = &weft_mpi_fortran_names[weft_mpi_entry];
	struct weft_mpi_function *function = name->function;
	__typeof__(weft_mpi_wrap_fortran) *next = (__typeof__(next))name->next;
	struct weft_mpi_call call;
	bool recorded = !inside_binding(WEFT_MPI_ANCHOR) && WEFT_MPI_BEGIN(&call, function);

	if (recorded) {
		weft_mpi_defer(&call);
		weft_mpi_open_call(&call)->awaited = function;
		if (WEFT_UNLIKELY(function->callbacks)) {
			a0 = wrap_callback(function, 0, a0);
			a1 = wrap_callback(function, 1, a1);
			a2 = wrap_callback(function, 2, a2);
		}
	}

	uintptr_t result = next(WEFT_MPI_FORTRAN_WORDS(AS_IS));

	if (!recorded)
		return result;

	struct weft_mpi_open_call *open = weft_mpi_open_call(&call);

	if (WEFT_UNLIKELY(open->awaited || open->written)) {
		open->awaited = NULL;
		weft_mpi_returned(&call, false);
		weft_mpi_leave(&call, 0);
	} else {
		weft_mpi_end(&call);
	}
	return result;
}
