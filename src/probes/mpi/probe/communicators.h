/* Describes new communicators by what all their members know, with no message of our own. */
#pragma once

#include "probes/mpi/probe/call.h"

struct weft_mpi_place {
	int rank;
	int size;        /* 0 for a communicator that must not be asked */
	int remote_size; /* 0 unless it is an intercommunicator */
};

/* Kept from the first question about the world. The size is set last. */
extern atomic_int weft_mpi_world_rank __attribute__((visibility("hidden")));
extern atomic_int weft_mpi_world_size __attribute__((visibility("hidden")));

void weft_mpi_ask_place(MPI_Comm comm, int *rank, int *size, int *remote_size);

WEFT_INLINE struct weft_mpi_place weft_mpi_place_in(MPI_Comm comm)
{
	int size = comm == MPI_COMM_WORLD ? weft_mpi_world_size : 0;

	if (size)
		return (struct weft_mpi_place){weft_mpi_world_rank, size, 0};

	int rank;
	int remote_size;

	weft_mpi_ask_place(comm, &rank, &size, &remote_size);
	return (struct weft_mpi_place){rank, size, remote_size};
}

/* One that no call of the program made: WEFT_MPI_WORLD, WEFT_MPI_SELF or WEFT_MPI_SPAWNER. */
void weft_mpi_comm_predefined(struct weft_thread *thread, uint64_t ticks, MPI_Comm comm,
			      enum weft_mpi_origin origin);

/* The rest follow a constructor that succeeded. `comm` may be MPI_COMM_NULL. */

/* Collective over `parent`; `word` is the first that `origin` defines. */
void weft_mpi_comm_made(const struct weft_mpi_call *call, MPI_Comm comm, MPI_Comm parent,
			enum weft_mpi_origin origin, uint64_t word);
/* One of several results that have no colour to tell them apart. */
void weft_mpi_comm_parted(const struct weft_mpi_call *call, MPI_Comm comm, MPI_Comm parent);
void weft_mpi_comm_grouped(const struct weft_mpi_call *call, MPI_Comm comm, uint64_t tag);
void weft_mpi_comm_connected(const struct weft_mpi_call *call, MPI_Comm comm, MPI_Comm parent,
			     enum weft_mpi_origin origin, int root, const char *port);
void weft_mpi_comm_named(const struct weft_mpi_call *call, MPI_Comm comm, const char *name);

uint64_t weft_mpi_hash_text(const char *text);
