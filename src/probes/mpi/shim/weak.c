#include "probes/mpi/shim/weak.h"

#include "probes/mpi/shim/lookup.h"

#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

/* In entries.S. */
extern const char weft_shim_entries[] __attribute__((visibility("hidden")));
extern const char weft_shim_entries_end[] __attribute__((visibility("hidden")));

struct object {
	uintptr_t base;
	const Elf64_Rela *relocations, *end;
	const Elf64_Sym *symbols;
	const char *names;
	uintptr_t guarded_start, guarded_end; /* the pages that the loader made read-only */
};

struct search {
	unsigned first, index; /* of objects */
	struct object found;
	char file[PATH_MAX];
};

static void read_dynamic(struct object *object, const Elf64_Dyn *entry)
{
	size_t size = 0, relative = 0;

	for (; entry->d_tag != DT_NULL; entry++) {
		/* The loader has added the base, unless the section is read-only. */
		const void *address =
			(const void *)(entry->d_un.d_ptr +
				       (entry->d_un.d_ptr < object->base ? object->base : 0));

		if (entry->d_tag == DT_RELA)
			object->relocations = address;
		else if (entry->d_tag == DT_RELASZ)
			size = entry->d_un.d_val;
		else if (entry->d_tag == DT_RELACOUNT)
			relative = entry->d_un.d_val;
		else if (entry->d_tag == DT_SYMTAB)
			object->symbols = address;
		else if (entry->d_tag == DT_STRTAB)
			object->names = address;
	}
	if (object->relocations && object->symbols) {
		object->end = object->relocations + size / sizeof(Elf64_Rela);
		object->relocations += relative;
	}
}

static struct object describe(const struct dl_phdr_info *info)
{
	uintptr_t page_mask = ~((uintptr_t)getpagesize() - 1);
	struct object object = {.base = info->dlpi_addr};

	for (const Elf64_Phdr *segment = info->dlpi_phdr;
	     segment < info->dlpi_phdr + info->dlpi_phnum; segment++) {
		uintptr_t start = object.base + segment->p_vaddr;

		if (segment->p_type == PT_DYNAMIC)
			read_dynamic(&object, (const void *)start);
		if (segment->p_type == PT_GNU_RELRO) {
			object.guarded_start = start & page_mask;
			object.guarded_end = (start + segment->p_memsz) & page_mask;
		}
	}
	return object;
}

static bool is_data(const Elf64_Sym *symbol)
{
	return ELF64_ST_TYPE(symbol->st_info) == STT_OBJECT;
}

/* The place of a weak reference, or one to data, that the shim has answered; or NULL. */
static uintptr_t *answered(const struct object *object, const Elf64_Rela *relocation)
{
	const Elf64_Sym *symbol = &object->symbols[ELF64_R_SYM(relocation->r_info)];
	uintptr_t *place = (uintptr_t *)(object->base + relocation->r_offset);
	bool weak = ELF64_ST_BIND(symbol->st_info) == STB_WEAK && symbol->st_shndx == SHN_UNDEF;

	if (!(weak || is_data(symbol)) || (uintptr_t)place % sizeof *place)
		return NULL;
	return *place >= (uintptr_t)weft_shim_entries && *place < (uintptr_t)weft_shim_entries_end
		       ? place
		       : NULL;
}

static int find_next(struct dl_phdr_info *info, size_t size, void *data)
{
	struct search *search = data;

	(void)size;
	if (search->index++ < search->first)
		return 0;
	search->found = describe(info);
	for (const Elf64_Rela *each = search->found.relocations; each < search->found.end; each++) {
		if (answered(&search->found, each)) {
			(void)snprintf(search->file, sizeof search->file, "%s", info->dlpi_name);
			return 1;
		}
	}
	return 0;
}

static void clear_in(const struct object *object, void *handle)
{
	void *guarded = (void *)object->guarded_start;
	size_t size = object->guarded_end - object->guarded_start;
	/* An object with no MPI of its own may lean on that of whoever loaded it. */
	bool has_mpi = weft_shim_lookup_for(handle, "PMPI_Wtick");

	if (size && mprotect(guarded, size, PROT_READ | PROT_WRITE) != 0)
		return;
	for (const Elf64_Rela *each = object->relocations; each < object->end; each++) {
		uintptr_t *place = answered(object, each);

		if (!place)
			continue;

		const Elf64_Sym *symbol = &object->symbols[ELF64_R_SYM(each->r_info)];
		void *definition = weft_shim_lookup_for(handle, object->names + symbol->st_name);

		if (definition && is_data(symbol))
			*place = (uintptr_t)definition + each->r_addend;
		else if (!definition && has_mpi)
			*place = 0;
	}
	if (size)
		mprotect(guarded, size, PROT_READ);
}

static int count_loads(struct dl_phdr_info *info, size_t size, void *loads)
{
	(void)size;
	*(unsigned long long *)loads = info->dlpi_adds;
	return 1;
}

void weft_shim_clear_weak_references(void)
{
	static atomic_flag busy = ATOMIC_FLAG_INIT;
	static unsigned long long loads_seen;
	unsigned long long loads = 0;
	struct search search = {0};

	/* Waiting could deadlock with a constructor that calls MPI. */
	if (atomic_flag_test_and_set(&busy))
		return;
	dl_iterate_phdr(count_loads, &loads);
	/* The loader must not be called from inside its own walk. */
	for (; loads != loads_seen && dl_iterate_phdr(find_next, &search); search.index = 0) {
		void *handle = dlopen(*search.file ? search.file : NULL, RTLD_LAZY | RTLD_NOLOAD);
		struct link_map *map;

		if (handle && dlinfo(handle, RTLD_DI_LINKMAP, &map) == 0 &&
		    map->l_addr == search.found.base)
			clear_in(&search.found, handle);
		if (handle)
			dlclose(handle);
		search.first = search.index;
	}
	if (search.first)
		(void)dlerror();
	loads_seen = loads;
	atomic_flag_clear(&busy);
}
