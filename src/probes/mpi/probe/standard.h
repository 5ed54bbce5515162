/* All that this MPI declares. The generator reads the same text as the compiler. */
#pragma once

/* Open MPI still exports the functions that MPI 3 removed, and old binaries call them. */
#define OMPI_OMIT_MPI1_COMPAT_DECLS 0
#define OMPI_WANT_MPI_INTERFACE_WARNING 0

#include <mpi.h>
#ifdef OPEN_MPI
#include <mpi-ext.h>
#endif
