/* Reads the target of a call from the machine code, for binaries whose DWARF does not tell it. */
#pragma once

#include <gelf.h>
#include <glib.h>
#include <stdbool.h>

/* Both members are zero for a call through a pointer. */
struct weft_call_target {
	const char *name; /* of its symbol, or NULL */
	uint64_t address; /* within the same binary, or 0 */
};

/* Decodes the call that ends at `return_address`. Returns false unless `elf` is for x86-64.
 * An instruction cannot be delimited from its end, so trust an address only if a function starts
 * there. */
bool weft_code_call_target(Elf *elf, GHashTable *imports, uint64_t return_address,
			   struct weft_call_target *target);
