#include "probes/mpi/probe/control.h"

#include "probes/mpi/probe/call.h"

#include <stdarg.h>
#include <weft/weft.h>

enum {
	WORDS = 5,
	REALS = 4
};

int weft_mpi_wrap_pcontrol(int level, ...)
{
	struct weft_mpi_function *function = &weft_mpi_functions[WEFT_FUNCTION_MPI_Pcontrol];
	__typeof__(MPI_Pcontrol) *next = (__typeof__(next))WEFT_MPI_NEXT(function);
	struct weft_mpi_call call;
	uintptr_t words[WORDS];
	double reals[REALS];
	va_list rest;

	/* Other tools take further arguments, such as a region's name. These many travel in
	 * registers, so they can be passed on unseen whether they were given or not. */
	va_start(rest, level);
	for (int i = 0; i < WORDS; i++)
		words[i] = va_arg(rest, uintptr_t);
	for (int i = 0; i < REALS; i++)
		reals[i] = va_arg(rest, double);
	va_end(rest);

	bool recorded = WEFT_MPI_BEGIN(&call, function);

	if (recorded) {
		if (level == 1)
			weft_resume();
		weft_mpi_enter(&call);
	}

	int result = next(level, words[0], words[1], words[2], words[3], words[4], reals[0],
			  reals[1], reals[2], reals[3]);

	if (recorded) {
		weft_mpi_returned(&call, false);
		weft_mpi_leave(&call, 0);
		if (level == 0)
			weft_pause();
	}
	return result;
}
