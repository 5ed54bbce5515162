#include "probes/mpi/probe/fortran.h"

#include "probes/mpi/probe/call.h"

#include <string.h>

#define AS_IS(name) name
#define ONE(name) 1
#define SIX(X, n) X(n), X((n) + 1), X((n) + 2), X((n) + 3), X((n) + 4), X((n) + 5)
#define STACKED(X) SIX(X, 0), SIX(X, 6)
#define STACKED_TYPE(index) uintptr_t
#define STACKED_WORD(index) stacked[index]

enum {
	IN_REGISTERS = sizeof((char[]){WEFT_MPI_REGISTERS(ONE)}),
	/* More than any binding takes. Spare ones do no harm in either processor's ABI. */
	ON_STACK = sizeof((char[]){STACKED(ONE)}),
	LEAST_PAGE = 4096,
};

typedef uintptr_t any_binding(WEFT_MPI_REGISTERS(WEFT_MPI_WORD), STACKED(STACKED_TYPE));

/* The stack may end with the page, as a coroutine's does, so no spare word is read beyond it. */
static const uintptr_t *readable(const uintptr_t *stacked, const struct weft_mpi_function *function,
				 uintptr_t copy[ON_STACK])
{
	if (WEFT_LIKELY(((uintptr_t)stacked - 1) % LEAST_PAGE <
			LEAST_PAGE - ON_STACK * sizeof *stacked))
		return stacked;
	memset(copy, 0, ON_STACK * sizeof *copy);
	for (int i = 0; i < function->fortran_words - IN_REGISTERS && i < ON_STACK; i++)
		copy[i] = stacked[i];
	return copy;
}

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

uintptr_t weft_mpi_wrap_fortran(WEFT_MPI_REGISTERS(WEFT_MPI_WORD))
{
	const struct weft_mpi_fortran_name *name = &weft_mpi_fortran_names[weft_mpi_entry];
	struct weft_mpi_function *function = name->function;
	any_binding *next = (any_binding *)name->next;
	uintptr_t copy[ON_STACK];
	const uintptr_t *stacked = readable(__builtin_dwarf_cfa(), function, copy);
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

	uintptr_t result = next(WEFT_MPI_REGISTERS(AS_IS), STACKED(STACKED_WORD));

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
