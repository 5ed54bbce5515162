/* gfortran, as of version 12, gives no line to a call that has an explicit interface and needs no
 * temporary. The line table then names the start or end of the procedure or construct around the
 * call. */
#pragma once

#include "symbols/module.h"

/* Finds such a call in the source file if that leaves no doubt, and else takes its line away. */
void weft_fortran_mend_line(struct weft_module *module, uint64_t return_address, const char *callee,
			    struct weft_source *source);
