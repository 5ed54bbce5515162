/* The probe's way to the loaded library, and the questions that it may safely ask. */
#pragma once

#include "functions.h"
#include "journal/mpi_events.h"
#include "probes/mpi/binding.h"
#include "probes/mpi/probe/standard.h"

extern struct weft_mpi_function weft_mpi_functions[WEFT_FUNCTION_COUNT]
	__attribute__((visibility("hidden")));

/* The library's own MPI_name, past the shim and any other tool. */
#define WEFT_REAL(name)                                                                            \
	((__typeof__(MPI_##name) *)atomic_load_explicit(                                           \
		&weft_mpi_functions[WEFT_FUNCTION_MPI_##name].real, memory_order_relaxed))

/* Handles are integers in some ABIs and pointers in others. */
#define WEFT_HANDLE(handle) ((uint64_t)(uintptr_t)(handle))

#ifdef OPEN_MPI
/* Its predefined handles are addresses in the library. Using one that is not listed here is a
 * compile error. */
#define WEFT_MPI_GLOBALS(X)                                                                        \
	X(ompi_mpi_byte)                                                                           \
	X(ompi_mpi_double)                                                                         \
	X(ompi_mpi_int)                                                                            \
	X(ompi_mpi_comm_null)                                                                      \
	X(ompi_mpi_comm_self)                                                                      \
	X(ompi_mpi_comm_world)                                                                     \
	X(ompi_mpi_datatype_null)                                                                  \
	X(ompi_mpi_op_no_op)                                                                       \
	X(ompi_request_null)
#define WEFT_MPI_GLOBAL_FIELD(name) void *(name);

extern struct weft_mpi_globals {
	WEFT_MPI_GLOBALS(WEFT_MPI_GLOBAL_FIELD)
} weft_mpi_globals __attribute__((visibility("hidden")));

#undef OMPI_PREDEFINED_GLOBAL
#define OMPI_PREDEFINED_GLOBAL(type, global) ((type)weft_mpi_globals.global)
#endif

/* Whether the library is initialised and not finalised, so that it may be asked questions. */
extern atomic_bool weft_mpi_running __attribute__((visibility("hidden")));

WEFT_INLINE bool weft_mpi_is_running(void)
{
	return atomic_load_explicit(&weft_mpi_running, memory_order_acquire);
}

/* A question about a bad handle would raise an error of its own, perhaps a fatal one, ahead of the
 * program's call. So handles are screened as far as the library itself screens them. */
WEFT_INLINE bool weft_mpi_may_ask(uint64_t handle, uint64_t null)
{
#ifdef MPICH_NUMVERSION
	/* Bits 26 to 29 tell the kind of object; bits 30 and 31 are clear in invalid handles. */
	bool plausible = !((handle ^ null) & 0x3c000000) && (handle & 0xc0000000);
#else
	bool plausible = handle && handle != null;
#endif
	return plausible && weft_mpi_is_running();
}

static inline uint64_t weft_mpi_bytes(MPI_Count count, MPI_Datatype type)
{
	MPI_Count size = 0;

	if (count <= 0)
		return 0;
	/* The commonest types need no question. */
	if (type == MPI_DOUBLE)
		return (uint64_t)count * sizeof(double);
	if (type == MPI_INT)
		return (uint64_t)count * sizeof(int);
	if (type == MPI_BYTE)
		return (uint64_t)count;
	if (!weft_mpi_may_ask(WEFT_HANDLE(type), WEFT_HANDLE(MPI_DATATYPE_NULL)))
		return 0;
	WEFT_REAL(Type_size_x)(type, &size);
	return size > 0 ? (uint64_t)count * (uint64_t)size : 0;
}

/* A rank and a tag as a shape word, free of the library's own constants. */
WEFT_INLINE uint64_t weft_mpi_envelope(int rank, int tag)
{
	if (rank < 0)
		rank = rank == MPI_ANY_SOURCE ? WEFT_MPI_ANY : WEFT_MPI_NOBODY;
	return WEFT_PAIR(rank, tag < 0 ? WEFT_MPI_ANY : tag);
}

int weft_mpi_error_class(int error);
