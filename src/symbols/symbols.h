/* Finds the source of call sites, from the binaries that a run used. Not thread-safe. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct weft_symbols;

/* An executable or library, as a process loaded it. */
struct weft_binary {
	const char *path;
	const char *build_id; /* in hexadecimal, or empty */
	/* Wall clock at the process's start. A file without a build id counts as rebuilt if it was
	 * written later. */
	int64_t started_ns;
};

/* The texts are NULL where unknown, and live until the next look-up. */
struct weft_source {
	const char *function; /* demangled */
	const char *file;
	uint32_t line;  /* 0 if unknown, and then so is the file */
	bool is_helper; /* a language binding made the call for itself */
};

struct weft_symbols *weft_symbols_new(void);
void weft_symbols_free(struct weft_symbols *symbols);

/* `address` is where a call to the C function `callee` returned to, in the module's own addresses.
 * `program` is the process's executable, or NULL: a call that ends main returns into libc.
 * A file that is gone or was rebuilt gives nothing, never a wrong name. */
struct weft_source weft_symbols_find(struct weft_symbols *symbols, const struct weft_binary *module,
				     const struct weft_binary *program, uint64_t address,
				     const char *callee);
