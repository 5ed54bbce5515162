#include "probes/mpi/shim/lookup.h"

#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

/* The loader's count of loads when a search last found no MPI at all. A program without MPI may
 * ask MPI_Initialized again and again. */
static _Atomic unsigned long long loads_without_mpi;

struct loaded_object {
	unsigned to_skip;
	unsigned long long loads;
	char file[PATH_MAX];
};

const char *weft_shim_file_of(const void *address)
{
	Dl_info info;

	return dladdr(address, &info) ? info.dli_fname : NULL;
}

static void *open_loaded(const char *file)
{
	return file && *file ? dlopen(file, RTLD_LAZY | RTLD_NOLOAD) : NULL;
}

void *weft_shim_open_holder(const void *address)
{
	Dl_info info;
	struct link_map *map;

	/* The link map, since dladdr gives the program the name in argv[0]. */
	if (!dladdr1(address, &info, (void **)&map, RTLD_DL_LINKMAP))
		return NULL;
	return open_loaded(map->l_name);
}

/* Looks in an object and its dependencies. */
static void *lookup_in(void *handle, const char *name)
{
	void *address = dlsym(handle, name);

	return address && weft_shim_file_of(address) != weft_shim_file_of(&loads_without_mpi)
		       ? address
		       : NULL;
}

/* The same, and closes the handle. */
static void *lookup_through(void *handle, const char *name)
{
	if (!handle)
		return NULL;

	void *address = lookup_in(handle, name);

	dlclose(handle);
	return address;
}

void *weft_shim_lookup_for(void *handle, const char *name)
{
	void *address = dlsym(RTLD_NEXT, name);

	return address ? address : lookup_in(handle, name);
}

static int copy_object(struct dl_phdr_info *info, size_t size, void *data)
{
	struct loaded_object *object = data;

	(void)size;
	if (object->to_skip--)
		return 0;
	object->loads = info->dlpi_adds;
	(void)snprintf(object->file, sizeof(object->file), "%s", info->dlpi_name);
	return 1;
}

/* One walk for each object, since dlopen inside the walk would take the loader's locks in the
 * wrong order. */
static bool find_object(unsigned index, struct loaded_object *object)
{
	object->to_skip = index;
	return dl_iterate_phdr(copy_object, object);
}

static void *lookup_anywhere(const char *name)
{
	struct loaded_object object;
	bool tests_for_mpi = strcmp(name, "MPI_Initialized") == 0;
	void *address = NULL;

	if (!find_object(0, &object) || (tests_for_mpi && object.loads == loads_without_mpi))
		return NULL;

	unsigned long long loads = object.loads;

	for (unsigned i = 1; !address && find_object(i, &object); i++)
		address = lookup_through(open_loaded(object.file), name);
	if (!address && tests_for_mpi)
		loads_without_mpi = loads;
	return address;
}

void *weft_shim_lookup(const char *name, const void *caller)
{
	void *address = dlsym(RTLD_NEXT, name);

	/* What came by RTLD_LOCAL, as in Python, is seen only from the object that needs it. */
	if (!address)
		address = lookup_through(weft_shim_open_holder(caller), name);
	/* The caller may have left by a tail call, or lean on a sibling's dependencies. */
	if (!address)
		address = lookup_anywhere(name);
	if (address)
		(void)weft_shim_open_holder(address);
	return address;
}
