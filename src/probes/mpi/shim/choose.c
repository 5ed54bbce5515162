#include "probes/mpi/shim/choose.h"

#include "probes/mpi/shim/lookup.h"
#include "recorder/recorder.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum abi {
	ABI_UNKNOWN, /* such a probe fits only the very library that it was built for */
	ABI_OPEN_MPI,
	ABI_MPICH,
	ABI_STANDARD,
};

enum {
	LONGEST_VERSION_TEXT = 8192 /* the largest MPI_MAX_LIBRARY_VERSION_STRING of these ABIs */
};

static const struct candidate {
	const char *file;
	const char *library;
	enum abi abi;
	long version; /* 1000 * major + minor */
} candidates[] = {
#define FUNCTION(name)
#define FORTRAN(...)
#define PROBE(file, library, abi, version) {file, library, abi, version},
#include "catalog.inc"
	{0},
};

static enum abi abi_of(void *library)
{
	int (*get_abi_version)(int *, int *) = dlsym(library, "PMPI_Abi_get_version");
	int major = -1;
	int minor = -1;

	if (get_abi_version && get_abi_version(&major, &minor) == 0 && major > 0)
		return ABI_STANDARD;
	/* Each family's mpi.h makes programs refer to these, so all its members export them. */
	if (dlsym(library, "ompi_mpi_comm_world"))
		return ABI_OPEN_MPI;
	return dlsym(library, "MPIR_Dup_fn") ? ABI_MPICH : ABI_UNKNOWN;
}

static long version_of(void *library)
{
	int (*get_version)(char *, int *) = dlsym(library, "PMPI_Get_library_version");
	char text[LONGEST_VERSION_TEXT] = "";
	char *rest;
	int length;

	if (!get_version || get_version(text, &length) != 0)
		return 0;

	long major = strtol(text + strcspn(text, "0123456789"), &rest, 10);

	return 1000 * major + (*rest == '.' ? strtol(rest + 1, NULL, 10) : 0);
}

static bool same_file(const char *one, const char *other)
{
	struct stat a;
	struct stat b;

	return stat(one, &a) == 0 && stat(other, &b) == 0 && a.st_dev == b.st_dev &&
	       a.st_ino == b.st_ino;
}

static const struct candidate *best_fit(void *library, const char *file)
{
	enum abi abi = abi_of(library);
	long version = abi == ABI_UNKNOWN ? 0 : version_of(library);
	const struct candidate *best = NULL;

	for (const struct candidate *each = candidates; each->file; each++) {
		if (each->abi != abi)
			continue;
		if (same_file(each->library, file))
			return each;
		if (abi != ABI_UNKNOWN &&
		    (!best || labs(each->version - version) < labs(best->version - version)))
			best = each;
	}
	return best;
}

static bool first_complaint(void)
{
	static atomic_flag complained = ATOMIC_FLAG_INIT;

	return !atomic_flag_test_and_set(&complained);
}

void weft_shim_ask_for_probe(const char *what, const void *member)
{
	if (first_complaint())
		weft_recorder_complain("%s is not recorded: no probe was built for %s. Build Weft "
				       "with -DWEFT_MPI_COMPILERS=<that library's mpicc>",
				       what, weft_shim_file_of(member));
}

static const struct weft_mpi_probe *open_beside_shim(const char *file)
{
	const char *shim = weft_shim_file_of(candidates);
	const char *slash = strrchr(shim, '/');
	char path[PATH_MAX];

	(void)snprintf(path, sizeof(path), "%.*s%s", slash ? (int)(slash + 1 - shim) : 0, shim,
		       file);

	void *handle = dlopen(path, RTLD_NOW | RTLD_LOCAL);
	const struct weft_mpi_probe *probe = handle ? dlsym(handle, "weft_mpi_probe") : NULL;

	if (!probe && first_complaint())
		weft_recorder_complain("MPI is not recorded: %s. Install Weft again", dlerror());
	return probe;
}

const struct weft_mpi_probe *weft_shim_load_probe(const void *member)
{
	void *library = weft_shim_open_holder(member);
	const struct candidate *fit = library ? best_fit(library, weft_shim_file_of(member)) : NULL;
	const struct weft_mpi_probe *probe = fit ? open_beside_shim(fit->file) : NULL;

	if (probe && probe->attach(library))
		return probe;
	weft_shim_ask_for_probe("MPI", member);
	return NULL;
}
