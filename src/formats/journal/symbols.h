/* Finds the source of call sites, from the binaries that a run used. Not thread-safe. */
#pragma once

#include <stdint.h>

struct weft_symbols;

/* The texts are NULL where unknown, and live until the next look-up. */
struct weft_source {
	const char *function; /* demangled */
	const char *file;
	uint32_t line; /* 0 if unknown */
};

struct weft_symbols *weft_symbols_new(void);
void weft_symbols_free(struct weft_symbols *symbols);

/* `address` is where a call to `callee` returned to, in the module's own addresses. `build_id` is
 * in hexadecimal, or empty. A file that is gone or was rebuilt gives nothing, never a wrong name.
 */
struct weft_source weft_symbols_find(struct weft_symbols *symbols, const char *path,
				     const char *build_id, uint64_t address, const char *callee);
