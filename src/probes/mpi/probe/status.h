/* The hidden fields of a status. They are read directly where their layout is known: that is
 * quicker, and safe with the leftovers in a send's status, which the library may reject. */
#pragma once

#include "probes/mpi/probe/standard.h"
#include "recorder/export.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if !defined(OPEN_MPI) && !defined(MPICH_NUMVERSION)
#include "probes/mpi/probe/library.h"
#endif

WEFT_INLINE uint64_t weft_mpi_status_bytes(const MPI_Status *status)
{
#if defined(OPEN_MPI)
	return status->_ucount;
#elif defined(MPICH_NUMVERSION)
	return (uint64_t)((uint32_t)status->count_hi_and_cancelled >> 1) << 32 |
	       (uint32_t)status->count_lo;
#else
	MPI_Count bytes = 0;

	WEFT_REAL(Get_elements_x)(status, MPI_BYTE, &bytes);
	return bytes > 0 ? (uint64_t)bytes : 0;
#endif
}

WEFT_INLINE bool weft_mpi_status_cancelled(const MPI_Status *status)
{
#if defined(OPEN_MPI)
	return status->_cancelled;
#elif defined(MPICH_NUMVERSION)
	return status->count_hi_and_cancelled & 1;
#else
	int cancelled = 0;

	WEFT_REAL(Test_cancelled)(status, &cancelled);
	return cancelled;
#endif
}

/* Whether bytes and cancellation are the same. */
WEFT_INLINE bool weft_mpi_status_same_outcome(const MPI_Status *a, const MPI_Status *b)
{
#if defined(MPICH_NUMVERSION)
	return __builtin_memcmp(a, b, offsetof(MPI_Status, MPI_SOURCE)) == 0;
#else
	return weft_mpi_status_bytes(a) == weft_mpi_status_bytes(b) &&
	       weft_mpi_status_cancelled(a) == weft_mpi_status_cancelled(b);
#endif
}
