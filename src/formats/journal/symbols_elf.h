/* The function symbols of a binary. Names belong to the Elf that they came from. */
#pragma once

#include <gelf.h>

#include "formats/journal/symbols_ranges.h"

struct weft_function_symbol {
	struct weft_address_range range;
	const char *name;
};

/* Appends a weft_function_symbol for each function that `elf` defines, exported or not. */
void weft_elf_read_functions(Elf *elf, GArray *functions);

/* The symbol whose address the loader stores at `slot`, or NULL. */
const char *weft_elf_import_at(Elf *elf, uint64_t slot);

/* The `size` bytes that are loaded at `address`, or NULL. */
const uint8_t *weft_elf_bytes_at(Elf *elf, uint64_t address, size_t size);
