/* Fills a slot on the first call through it.
 *
 * There is no lock: one held across dlopen could deadlock with a constructor that calls MPI.
 * Threads that race here do the same work and store the same values. */
#include "probes/mpi/binding.h"
#include "probes/mpi/shim/choose.h"
#include "probes/mpi/shim/lookup.h"
#include "recorder/recorder.h"

#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum {
	/* MPI_ERR_OTHER of Open MPI and the standard ABI; MPI_ERR_INTERN of MPICH. */
	NOT_PROVIDED = 16
};

_Thread_local uint8_t weft_mpi_entry;

/* In entries.S: for each function in the catalog, one slot for each of its names. */
extern _Atomic weft_mpi_code weft_shim_slots[] __attribute__((visibility("hidden")));

static const char *const profiling_names[] = {
#define FUNCTION(name) "P" #name,
#define PROBE(...)
#include "catalog.inc"
};

static int answer_no(int *flag)
{
	*flag = 0;
	return 0;
}

static int fail(void)
{
	return NOT_PROVIDED;
}

/* A weak reference finds the shim's export even where no library has the function. */
static weft_mpi_code stand_in(const char *name)
{
	if (strcmp(name, "MPI_Initialized") == 0 || strcmp(name, "MPI_Finalized") == 0)
		return (weft_mpi_code)answer_no;
	if (weft_recorder_enabled())
		WEFT_MPI_COMPLAIN_ONCE(
			"the program called %s, which none of its libraries has, so the call "
			"fails. If it tests for that function at run time, it has found Weft's: "
			"build Weft with -DWEFT_FIND_MPI=OFF -DWEFT_MPI_COMPILERS=<the program's "
			"mpicc>",
			name);
	return (weft_mpi_code)fail;
}

static const struct weft_mpi_probe *find_probe(const void *definition, const void *caller)
{
	static const struct weft_mpi_probe *_Atomic probe;
	static atomic_bool decided;

	if (!decided) {
		/* `definition` may be another tool's; the clock is the library's own. */
		const void *member = weft_shim_lookup("PMPI_Wtick", caller);

		probe = weft_shim_load_probe(member ? member : definition);
		decided = true;
	}
	return probe;
}

static int compare_name(const void *name, const void *function)
{
	return strcmp(name, ((const struct weft_mpi_function *)function)->name);
}

static weft_mpi_code wrap(const char *name, enum weft_mpi_entry entry, void *definition,
			  const void *caller)
{
	const struct weft_mpi_probe *probe = find_probe(definition, caller);

	if (!probe)
		return (weft_mpi_code)definition;

	struct weft_mpi_function *function = bsearch(name, probe->functions, probe->function_count,
						     sizeof(*function), compare_name);

	if (!function) {
		weft_shim_ask_for_probe(name, definition);
		return (weft_mpi_code)definition;
	}
	function->next[entry] = (weft_mpi_code)definition;
	return function->wrapper;
}

/* Called from entries.S, which jumps to the result. */
weft_mpi_code weft_shim_bind(_Atomic weft_mpi_code *slot, const void *caller)
{
	int saved_errno = errno;
	int cancel_state;
	size_t index = (size_t)(slot - weft_shim_slots);
	enum weft_mpi_entry entry = index % WEFT_ENTRIES;
	const char *profiling_name = profiling_names[index / WEFT_ENTRIES];
	const char *name = profiling_name + 1;
	weft_mpi_code target;

	pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);

	void *definition =
		weft_shim_lookup(entry == WEFT_ENTRY_MPI ? name : profiling_name, caller);

	if (definition) {
		target = weft_recorder_enabled() ? wrap(name, entry, definition, caller)
						 : (weft_mpi_code)definition;
		*slot = target;
	} else {
		/* The slot stays open, for a library that is loaded later. */
		target = stand_in(name);
	}
	(void)dlerror(); /* the program must not find our failed lookups there */
	pthread_setcancelstate(cancel_state, NULL);
	weft_mpi_entry = entry;
	errno = saved_errno;
	return target;
}
