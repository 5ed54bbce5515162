/* The one wrapper of all Fortran bindings.
 *
 * A binding translates its arguments and calls C, where the call is recorded with its meaning. This
 * wrapper lends that call the program's own site, hides the binding's other calls, and records
 * those bindings that never reach C. */
#pragma once

#include <stdint.h>

/* The arguments that travel in registers. Fortran passes addresses and lengths only. */
#ifdef __x86_64__
#define WEFT_MPI_REGISTERS(X) X(a0), X(a1), X(a2), X(a3), X(a4), X(a5)
#else
#define WEFT_MPI_REGISTERS(X) X(a0), X(a1), X(a2), X(a3), X(a4), X(a5), X(a6), X(a7)
#endif
#define WEFT_MPI_WORD(name) uintptr_t name

uintptr_t weft_mpi_wrap_fortran(WEFT_MPI_REGISTERS(WEFT_MPI_WORD));
