/* Enters collectives, with the bytes in this rank's significant buffers. Each function serves a
 * whole family: v and w, immediate, persistent and large-count. */
#pragma once

#include "probes/mpi/probe/call.h"

/* A buffer as the program described it: one block for each peer. Any of it may be meaningless,
 * where the standard says that it is ignored. */
struct weft_mpi_blocks {
	const void *address;
	MPI_Count count; /* of every block, unless one of the arrays is given */
	const int *counts;
	const MPI_Count *large_counts;
	MPI_Datatype type;
	const MPI_Datatype *types;
};

struct weft_mpi_collective {
	MPI_Comm comm;
	unsigned flags;
	int root;
	const struct weft_mpi_blocks *send;
	const struct weft_mpi_blocks *receive;
};

typedef void weft_mpi_collective_entry(const struct weft_mpi_call *call,
				       const struct weft_mpi_collective *collective);

weft_mpi_collective_entry weft_mpi_enter_barrier;
weft_mpi_collective_entry weft_mpi_enter_bcast;
weft_mpi_collective_entry weft_mpi_enter_gather;
weft_mpi_collective_entry weft_mpi_enter_scatter;
weft_mpi_collective_entry weft_mpi_enter_allgather;
weft_mpi_collective_entry weft_mpi_enter_alltoall;
weft_mpi_collective_entry weft_mpi_enter_reduce;
weft_mpi_collective_entry weft_mpi_enter_allreduce;
weft_mpi_collective_entry weft_mpi_enter_reduce_scatter;
weft_mpi_collective_entry weft_mpi_enter_scan;
weft_mpi_collective_entry weft_mpi_enter_exscan;
weft_mpi_collective_entry weft_mpi_enter_neighbor_allgather;
weft_mpi_collective_entry weft_mpi_enter_neighbor_alltoall;
