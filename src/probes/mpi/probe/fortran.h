/* The one wrapper of all Fortran bindings.
 *
 * A binding translates its arguments and calls C, where the call is recorded with its meaning. This
 * wrapper lends that call the program's own site, hides the binding's other calls, and records
 * those bindings that never reach C. */
#pragma once

#include <stdint.h>

/* Fortran passes addresses and lengths only, and no binding takes this many. Spare ones do no harm
 * in either processor's ABI. */
#define WEFT_MPI_EIGHT(X, n) X(n##0), X(n##1), X(n##2), X(n##3), X(n##4), X(n##5), X(n##6), X(n##7)
#define WEFT_MPI_FORTRAN_WORDS(X) WEFT_MPI_EIGHT(X, a), WEFT_MPI_EIGHT(X, b), WEFT_MPI_EIGHT(X, c)
#define WEFT_MPI_WORD(name) uintptr_t name

uintptr_t weft_mpi_wrap_fortran(WEFT_MPI_FORTRAN_WORDS(WEFT_MPI_WORD));
