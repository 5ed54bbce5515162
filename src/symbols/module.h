/* One binary, with its symbols and debug information. Texts live as long as it does. */
#pragma once

#include "symbols/debug_file.h"
#include "symbols/debug_info.h"
#include "symbols/tables.h"

struct weft_module {
	char *path;
	struct weft_elf_file file;
	struct weft_elf_file debug_file;
	GArray *functions;              /* of weft_function_symbol */
	GHashTable *imports;            /* NULL until weft_module_load */
	struct weft_dwarf_index *dwarf; /* likewise */
	GArray *methods;                /* NULL until needed */
	/* In libc, where the code lies that calls main. Else empty. */
	struct weft_address_range start_up;
};

/* Returns NULL unless `path` is an ELF file. */
struct weft_module *weft_module_open(const char *path);
void weft_module_free(struct weft_module *module);

/* Whether this is the file that the process loaded. */
bool weft_module_matches(const struct weft_module *module, const struct weft_binary *binary);

/* Reads the debug information, once. The functions below need it. */
void weft_module_load(struct weft_module *module);

/* The function's name is still mangled. */
struct weft_source weft_module_source_at(struct weft_module *module, uint64_t address);
