#pragma once

#include "../check.h"

/* Each rank sends 1 + its own rank ints to every rank that it can address, itself included. */
static inline void greet_all(MPI_Comm comm, int tag)
{
	enum {
		MOST = 8
	};
	MPI_Request requests[MOST];
	int out[MOST] = {0};
	int in[MOST];
	int inter;
	int peers;

	MPI_Comm_test_inter(comm, &inter);
	(inter ? MPI_Comm_remote_size : MPI_Comm_size)(comm, &peers);
	for (int peer = 0; peer < peers; peer++)
		MPI_Isend(out, 1 + rank_in(comm), MPI_INT, peer, tag, comm, &requests[peer]);
	for (int peer = 0; peer < peers; peer++)
		MPI_Recv(in, MOST, MPI_INT, MPI_ANY_SOURCE, tag, comm, MPI_STATUS_IGNORE);
	for (int peer = 0; peer < peers; peer++)
		MPI_Wait(&requests[peer], MPI_STATUS_IGNORE);
}

/* Greets across `bridge` with this tag, and with the next in the communicator merged from it. */
static inline void greet_and_part(MPI_Comm bridge, int high, int tag)
{
	MPI_Comm merged;

	greet_all(bridge, tag);
	MPI_Intercomm_merge(bridge, high, &merged);
	greet_all(merged, tag + 1);
	MPI_Barrier(merged);
	MPI_Comm_free(&merged);
	MPI_Comm_disconnect(&bridge);
}
