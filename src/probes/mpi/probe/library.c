#include "probes/mpi/probe/library.h"

#include "probes/mpi/probe/fortran.h"
#include "probes/mpi/probe/polls.h"

#include <dlfcn.h>
#include <stdio.h>

uint32_t weft_mpi_poll_gap;
atomic_bool weft_mpi_wildcards_used;

#ifdef OPEN_MPI
struct weft_mpi_globals weft_mpi_globals;

static bool find_global(void **address, void *library, const char *name)
{
	/* A copy relocation moves the object into the program, so look there first. */
	void *found = dlsym(RTLD_DEFAULT, name);

	*address = found ? found : dlsym(library, name);
	return *address;
}
#endif

static bool attach(void *library)
{
	for (size_t i = 0; i < WEFT_FUNCTION_COUNT; i++) {
		char name[128];

		(void)snprintf(name, sizeof(name), "P%s", weft_mpi_functions[i].name);
		weft_mpi_functions[i].real = (weft_mpi_code)dlsym(library, name);
	}

	weft_mpi_poll_gap = weft_clock_ticks_per_microsecond();

	/* The newest of the functions that the probe asks unprompted: MPI 3.0 has them all. */
	bool complete = WEFT_REAL(Type_size_x) && WEFT_REAL(Get_library_version);

#ifdef OPEN_MPI
#define FIND_GLOBAL(name) complete &= find_global(&weft_mpi_globals.name, library, #name);
	WEFT_MPI_GLOBALS(FIND_GLOBAL)
#endif
	return complete;
}

WEFT_EXPORT const struct weft_mpi_probe weft_mpi_probe = {
	.functions = weft_mpi_functions,
	.function_count = WEFT_FUNCTION_COUNT,
	.fortran_wrapper = (weft_mpi_code)weft_mpi_wrap_fortran,
	.attach = attach,
};

int weft_mpi_error_class(int error)
{
	int class = MPI_ERR_UNKNOWN;

	/* Open MPI lets internal codes slip out, which are negative and have no class. */
	if (error >= 0 && weft_mpi_is_running())
		WEFT_REAL(Error_class)(error, &class);
	return class;
}
