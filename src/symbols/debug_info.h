/* What DWARF says of code: its function, its line and the calls that it makes. Only the units that
 * are asked about get read. Texts belong to the Dwarf. */
#pragma once

#include <elfutils/libdw.h>
#include <glib.h>

#include "symbols/code.h"
#include "symbols/symbols.h"

struct weft_dwarf_index;

struct weft_call {
	uint64_t address; /* of a byte of the instruction */
	uint64_t return_address;
	struct weft_call_target target;
	bool tail; /* a jump: the target returns to the caller's caller */
};

/* `dwarf` stays the caller's. It may be NULL, and then nothing is found. */
struct weft_dwarf_index *weft_dwarf_index_new(Dwarf *dwarf);
void weft_dwarf_index_free(struct weft_dwarf_index *index);

/* The function is the innermost inlined one outside MPI's C++ classes, still mangled. `symbol`
 * names the function that the linker knows at that address, or is NULL. */
struct weft_source weft_dwarf_source_at(struct weft_dwarf_index *index, uint64_t address,
					const char *symbol);

bool weft_dwarf_is_fortran(struct weft_dwarf_index *index, uint64_t address);

/* The folder that the unit around `address` was compiled in, or NULL. */
const char *weft_dwarf_folder(struct weft_dwarf_index *index, uint64_t address);

/* The line that the innermost function around `address` is declared on, or 0. */
uint32_t weft_dwarf_first_line(struct weft_dwarf_index *index, uint64_t address);

/* A stretch of code that the line table gives to one line, and the lines of the code on either
 * side. */
struct weft_line_run {
	uint64_t start, end;
	uint32_t line_before, line_after;
};

/* Zeros where it has no neighbour on a side. */
struct weft_line_run weft_dwarf_line_run(struct weft_dwarf_index *index, uint64_t address);

/* Whether the unit around `address` has any code for these lines of a file. */
bool weft_dwarf_has_lines(struct weft_dwarf_index *index, uint64_t address, const char *file,
			  uint32_t first, uint32_t last);

/* Appends a weft_call for each described call of the function around `address`. Returns whether the
 * compiler promises that no tail call is missing. */
bool weft_dwarf_read_calls(struct weft_dwarf_index *index, uint64_t address, GArray *calls);
