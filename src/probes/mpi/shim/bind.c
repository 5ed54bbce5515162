/* Fills a slot on the first call through it.
 *
 * There is no lock: one held across dlopen could deadlock with a constructor that calls MPI.
 * Threads that race here do the same work and store the same values. */
#include "probes/mpi/binding.h"
#include "probes/mpi/shim/choose.h"
#include "probes/mpi/shim/lookup.h"
#include "probes/mpi/shim/weak.h"
#include "recorder/recorder.h"

#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum {
	/* MPI_ERR_OTHER of Open MPI and the standard ABI; MPI_ERR_INTERN of MPICH. */
	NOT_PROVIDED = 16,
	LONGEST_NAME = 64,
};

_Thread_local uint16_t weft_mpi_entry;

/* In entries.S: for each function in the catalog, one slot for each of its C names; and then one
 * for each of Fortran's. */
extern _Atomic weft_mpi_code weft_shim_slots[] __attribute__((visibility("hidden")));

#define PROBE(...)
#define FORTRAN(...)

enum {
#define FUNCTION(name) INDEX_OF_##name,
#include "catalog.inc"
#undef FUNCTION
	FUNCTIONS
};

/* Arrays of characters, since every process would have to relocate pointers. */
static const char profiling_names[][LONGEST_NAME] = {
#define FUNCTION(name) "P" #name,
#include "catalog.inc"
#undef FUNCTION
};

#undef FORTRAN

static const struct {
	char symbol[LONGEST_NAME];
	uint16_t function;
} fortran_names[] = {
#define FUNCTION(name)
#define FORTRAN(symbol, name, index) {#symbol, INDEX_OF_##name},
#include "catalog.inc"
};

struct weft_mpi_fortran_name weft_mpi_fortran_names[sizeof fortran_names / sizeof *fortran_names];

/* The slot that is being filled. */
struct entry {
	const char *symbol;
	const char *function; /* as MPI_X */
	uint16_t number;      /* for weft_mpi_entry */
	bool is_fortran;
};

static struct entry entry_at(size_t slot)
{
	if (slot >= (size_t)FUNCTIONS * WEFT_ENTRIES) {
		size_t index = slot - (size_t)FUNCTIONS * WEFT_ENTRIES;

		return (struct entry){fortran_names[index].symbol,
				      profiling_names[fortran_names[index].function] + 1, index,
				      true};
	}

	const char *name = profiling_names[slot / WEFT_ENTRIES];

	return (struct entry){name + (slot % WEFT_ENTRIES == WEFT_ENTRY_MPI), name + 1,
			      slot % WEFT_ENTRIES, false};
}

static int answer_no(int *flag)
{
	*flag = 0;
	return 0;
}

static void answer_no_in_fortran(int *flag, int *error)
{
	*flag = 0;
	if (error)
		*error = 0;
}

static int fail(void)
{
	return NOT_PROVIDED;
}

/* A weak reference finds the shim's export even where no library has the function. */
static weft_mpi_code stand_in(const struct entry *entry)
{
	if (strcmp(entry->function, "MPI_Initialized") == 0 ||
	    strcmp(entry->function, "MPI_Finalized") == 0)
		return entry->is_fortran ? (weft_mpi_code)answer_no_in_fortran
					 : (weft_mpi_code)answer_no;
	if (weft_recorder_enabled())
		WEFT_MPI_COMPLAIN_ONCE(
			"the program called %s, which none of its libraries has, so the call "
			"fails. If it tests for that function at run time, it has found Weft's: "
			"build Weft with -DWEFT_FIND_MPI=OFF -DWEFT_MPI_COMPILERS=<the program's "
			"mpicc>",
			entry->symbol);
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

static weft_mpi_code wrap(const struct entry *entry, void *definition, const void *caller)
{
	const struct weft_mpi_probe *probe = find_probe(definition, caller);

	if (!probe)
		return (weft_mpi_code)definition;

	struct weft_mpi_function *function =
		bsearch(entry->function, probe->functions, probe->function_count, sizeof(*function),
			compare_name);

	/* A library may offer to Fortran what C has as a macro. */
	if (!function && !entry->is_fortran)
		weft_shim_ask_for_probe(entry->function, definition);
	if (!function || (weft_excluded && !function->starts_or_ends))
		return (weft_mpi_code)definition;
	if (entry->is_fortran) {
		weft_mpi_fortran_names[entry->number].next = (weft_mpi_code)definition;
		weft_mpi_fortran_names[entry->number].function = function;
		return probe->fortran_wrapper;
	}
	function->next[entry->number] = (weft_mpi_code)definition;
	return function->wrapper;
}

static bool libraries_started;

/* A preloaded object's constructors follow those of the program's libraries. */
__attribute__((constructor)) static void note_start(void)
{
	int saved_errno = errno;

	libraries_started = true;
	weft_shim_clear_weak_references();
	errno = saved_errno;
}

/* Open MPI's C++ library asks whether MPI runs as it loads, in every program that links it. */
static bool is_library_starting(const struct entry *entry)
{
	return !libraries_started && strcmp(entry->symbol, "MPI_Initialized") == 0 &&
	       dlsym(RTLD_DEFAULT, "_ZN3MPI10COMM_WORLDE");
}

/* Called from entries.S, which jumps to the result. */
weft_mpi_code weft_shim_bind(_Atomic weft_mpi_code *slot, const void *caller)
{
	int saved_errno = errno;
	int cancel_state;
	struct entry entry = entry_at((size_t)(slot - weft_shim_slots));
	weft_mpi_code target;

	pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);

	weft_shim_clear_weak_references();

	void *definition = weft_shim_lookup(entry.symbol, caller);

	if (definition && is_library_starting(&entry)) {
		target = (weft_mpi_code)definition;
	} else if (definition) {
		target = weft_recorder_enabled() ? wrap(&entry, definition, caller)
						 : (weft_mpi_code)definition;
		*slot = target;
	} else {
		/* The slot stays open, for a library that is loaded later. */
		target = stand_in(&entry);
	}
	(void)dlerror(); /* the program must not find our failed lookups there */
	pthread_setcancelstate(cancel_state, NULL);
	weft_mpi_entry = entry.number;
	errno = saved_errno;
	return target;
}
