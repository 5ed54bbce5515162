/* Each collective once, on 3 ranks, in the form that a -D option picks. In the v and w forms rank
 * r's block has r + 1 ints; otherwise a block has 2. */
#include "check.h"

#ifdef OPEN_MPI
#include <mpi-ext.h>
#endif

#if MPI_VERSION >= 4 || OMPI_MAJOR_VERSION >= 5
#define INIT(Name) MPI_##Name##_init
#else
#define INIT(Name) MPIX_##Name##_init
#endif

#if defined(IMMEDIATE)
#define RUN(Name, name, ...) (MPI_I##name(__VA_ARGS__, &request), MPI_Wait(&request, &status))
#elif defined(PERSISTENT)
#define RUN(Name, name, ...)                                                                       \
	(INIT(Name)(__VA_ARGS__, MPI_INFO_NULL, &request), MPI_Start(&request),                    \
	 MPI_Wait(&request, &status), MPI_Request_free(&request))
#elif defined(LARGE)
#define RUN(Name, name, ...) MPI_##Name##_c(__VA_ARGS__)
#else
#define RUN(Name, name, ...) MPI_##Name(__VA_ARGS__)
#endif

#ifdef LARGE
typedef MPI_Count count;
typedef MPI_Aint offset;
#else
typedef int count;
typedef int offset;
#endif

#define INT MPI_INT
#define NONE MPI_DATATYPE_NULL

MPI_Request request;
MPI_Status status;
static int out[64], in[64];
static const count rising[] = {1, 2, 3}, twos[] = {2, 2, 2};
static const offset at[] = {0, 16, 32};
static const MPI_Aint wide_at[] = {0, 16, 32};

static void intra(MPI_Comm comm)
{
	int own = rank_in(comm) + 1;
	count owns[] = {own, own, own};
	MPI_Datatype types[] = {MPI_CHAR, MPI_SHORT, INT};
	MPI_Datatype own_types[] = {types[own - 1], types[own - 1], types[own - 1]};

#ifndef LARGE
	RUN(Barrier, barrier, comm);
#endif
	RUN(Bcast, bcast, out, 2, INT, 1, comm);
	RUN(Gather, gather, out, 2, INT, in, 2, INT, 1, comm);
	RUN(Gatherv, gatherv, out, own, INT, in, rising, at, INT, 1, comm);
	RUN(Scatter, scatter, out, 2, INT, in, 2, INT, 1, comm);
	RUN(Scatterv, scatterv, out, rising, at, INT, in, own, INT, 1, comm);
	RUN(Reduce, reduce, out, in, 2, INT, MPI_SUM, 1, comm);
	RUN(Allgather, allgather, out, 2, INT, in, 2, INT, comm);
	RUN(Allgatherv, allgatherv, out, own, INT, in, rising, at, INT, comm);
	RUN(Alltoall, alltoall, out, 2, INT, in, 2, INT, comm);
	RUN(Alltoallv, alltoallv, out, owns, at, INT, in, rising, at, INT, comm);
	RUN(Alltoallw, alltoallw, out, twos, at, own_types, in, twos, at, types, comm);
	RUN(Allreduce, allreduce, out, in, 2, INT, MPI_SUM, comm);
	RUN(Reduce_scatter, reduce_scatter, out, in, rising, INT, MPI_SUM, comm);
	RUN(Reduce_scatter_block, reduce_scatter_block, out, in, 2, INT, MPI_SUM, comm);
	RUN(Scan, scan, out, in, 2, INT, MPI_SUM, comm);
	RUN(Exscan, exscan, out, in, 2, INT, MPI_SUM, comm);
}

static void in_place(MPI_Comm comm)
{
	int own = rank_in(comm) + 1;

	if (rank_in(comm) == 1) {
		RUN(Gatherv, gatherv, MPI_IN_PLACE, 9, NONE, in, rising, at, INT, 1, comm);
		RUN(Scatter, scatter, out, 2, INT, MPI_IN_PLACE, 9, NONE, 1, comm);
		RUN(Reduce, reduce, MPI_IN_PLACE, in, 2, INT, MPI_SUM, 1, comm);
	} else {
		RUN(Gatherv, gatherv, out, own, INT, NULL, NULL, NULL, NONE, 1, comm);
		RUN(Scatter, scatter, NULL, 9, NONE, in, 2, INT, 1, comm);
		RUN(Reduce, reduce, out, NULL, 2, INT, MPI_SUM, 1, comm);
	}
	RUN(Allgatherv, allgatherv, MPI_IN_PLACE, 9, NONE, in, rising, at, INT, comm);
	RUN(Alltoall, alltoall, MPI_IN_PLACE, 9, NONE, in, 2, INT, comm);
	RUN(Allreduce, allreduce, MPI_IN_PLACE, in, 2, INT, MPI_SUM, comm);
}

/* World ranks 0 and 1 face rank 2, and rank 1 is the root. */
static void inter(int rank)
{
	int root = (int[]){MPI_PROC_NULL, MPI_ROOT, 1}[rank];
	MPI_Comm side;
	MPI_Comm comm;

	MPI_Comm_split(MPI_COMM_WORLD, rank / 2, 0, &side);
	MPI_Intercomm_create(side, 0, MPI_COMM_WORLD, rank < 2 ? 2 : 0, 5, &comm);
	RUN(Bcast, bcast, out, 2, INT, root, comm);
	RUN(Gather, gather, out, 2, INT, in, 2, INT, root, comm);
	RUN(Scatter, scatter, out, 2, INT, in, 2, INT, root, comm);
	RUN(Reduce, reduce, out, in, 2, INT, MPI_SUM, root, comm);
	RUN(Allgather, allgather, out, 2, INT, in, 2, INT, comm);
	RUN(Alltoall, alltoall, out, 2, INT, in, 2, INT, comm);
	RUN(Reduce_scatter_block, reduce_scatter_block, out, in, rank < 2 ? 1 : 2, INT, MPI_SUM,
	    comm);
}

static void neighbours(MPI_Comm comm)
{
	MPI_Datatype types[] = {INT, INT};

	RUN(Neighbor_allgather, neighbor_allgather, out, 2, INT, in, 2, INT, comm);
	RUN(Neighbor_allgatherv, neighbor_allgatherv, out, 2, INT, in, twos, at, INT, comm);
	RUN(Neighbor_alltoall, neighbor_alltoall, out, 2, INT, in, 2, INT, comm);
	RUN(Neighbor_alltoallv, neighbor_alltoallv, out, twos, at, INT, in, twos, at, INT, comm);
	RUN(Neighbor_alltoallw, neighbor_alltoallw, out, twos, wide_at, types, in, twos, wide_at,
	    types, comm);
}

/* An open chain as a grid and as a graph, then edges from rank 0 to the others. */
static void topologies(int rank)
{
	MPI_Comm comm;

	MPI_Cart_create(MPI_COMM_WORLD, 1, (int[]){3}, (int[]){0}, 0, &comm);
	neighbours(comm);
	MPI_Graph_create(MPI_COMM_WORLD, 3, (int[]){1, 3, 4}, (int[]){1, 0, 2, 1}, 0, &comm);
	neighbours(comm);
	MPI_Dist_graph_create_adjacent(MPI_COMM_WORLD, rank > 0, (int[]){0}, (int[]){1},
				       rank ? 0 : 2, (int[]){1, 2}, (int[]){1, 1}, MPI_INFO_NULL, 0,
				       &comm);
	neighbours(comm);
}

int main(int argc, char **argv)
{
	MPI_Init(&argc, &argv);
	intra(MPI_COMM_WORLD);
	in_place(MPI_COMM_WORLD);
	inter(rank_in(MPI_COMM_WORLD));
	topologies(rank_in(MPI_COMM_WORLD));
	return MPI_Finalize();
}
