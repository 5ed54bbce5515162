/* What the name of an MPI function tells, for formats that say nothing else about a call. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Whether it begins with MPI_ or PMPI_. */
bool weft_mpi_is_call(const char *name);

/* Whether the call only begins a transfer, as MPI_Isend does; or only ends one, like MPI_Wait. */
bool weft_mpi_only_posts(const char *name);
bool weft_mpi_only_completes(const char *name);

/* The `enum weft_pattern` of a collective, blocking or not; else WEFT_NONE. */
uint32_t weft_mpi_pattern(const char *name);

/* MPI_Send for the Fortran symbol mpi_send_ and for TAU's "MPI_Send() "; any other name as it is.
 * The caller frees it. */
char *weft_mpi_name_as_in_c(const char *symbol);
