/* What the tables of an ELF file say. Names belong to the Elf that they came from. */
#pragma once

#include <gelf.h>

#include "symbols/ranges.h"

struct weft_function_symbol {
	struct weft_address_range range;
	const char *name;
};

/* Appends a weft_function_symbol for each function that `elf` defines, exported or not. */
void weft_elf_read_functions(Elf *elf, GArray *functions);

/* Maps each slot that x86-64 code calls through to the name of the symbol that the loader puts
 * there. The caller frees the table. */
GHashTable *weft_elf_read_imports(Elf *elf);

/* Gives a weft_function_symbol for each name that is followed by a function in the file's data, as
 * in the method tables of a Python extension. These outlive stripping. */
GArray *weft_elf_read_methods(Elf *elf);

/* The `size` bytes that are loaded at `address`, or NULL. */
const uint8_t *weft_elf_bytes_at(Elf *elf, uint64_t address, size_t size);
