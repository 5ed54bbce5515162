/* Makes communicators in every way, on 4 ranks. In each, every member sends its world rank to the
 * next one, or across an intercommunicator, and the receiver prints who the sender really was. */
#include "check.h"

#define WORLD MPI_COMM_WORLD

static int rank;

static void use(MPI_Comm comm)
{
	static int tag;
	int size;
	int sender;

	tag++;
	if (comm == MPI_COMM_NULL)
		return;
	MPI_Comm_size(comm, &size);
	MPI_Sendrecv(&rank, 1, MPI_INT, (rank_in(comm) + 1) % size, tag, &sender, 1, MPI_INT,
		     MPI_ANY_SOURCE, tag, comm, MPI_STATUS_IGNORE);
	printf("%d>%d:%d:4\n", sender, rank, tag);
	fflush(stdout);
}

static void from_groups(void)
{
	MPI_Group world;
	MPI_Group pair;
	MPI_Comm comm = MPI_COMM_NULL;

	MPI_Comm_group(WORLD, &world);
	MPI_Group_incl(world, 2, (int[]){rank | 1, rank & 2}, &pair);
	MPI_Comm_create(WORLD, pair, &comm);
	use(comm);
	/* The pairs make different numbers of these, with one tag. */
	for (int i = 0; i <= rank / 2; i++)
		MPI_Comm_create_group(WORLD, pair, 3, &comm);
	use(comm);
}

static void topologies(void)
{
	MPI_Comm grid;
	MPI_Comm comm;

	MPI_Cart_create(WORLD, 2, (int[]){2, 2}, (int[]){0, 0}, 1, &grid);
	use(grid);
	MPI_Cart_sub(grid, (int[]){1, 0}, &comm);
	use(comm);
	MPI_Graph_create(WORLD, 2, (int[]){1, 2}, (int[]){1, 0}, 0, &comm);
	use(comm);
	MPI_Dist_graph_create(WORLD, 1, &rank, (int[]){1}, (int[]){3 - rank}, (int[]){1},
			      MPI_INFO_NULL, 0, &comm);
	use(comm);
}

static void intercommunicators(MPI_Comm half)
{
	MPI_Comm inter;
	MPI_Comm comm;

	MPI_Intercomm_create(half, 0, WORLD, rank % 2 ? 2 : 3, 9, &inter);
	use(inter);
	MPI_Comm_dup(inter, &comm);
	use(comm);
	MPI_Comm_split(inter, rank == 0 || rank == 3, 0, &comm);
	use(comm);
	MPI_Intercomm_merge(inter, rank % 2 == 0, &comm);
	use(comm);
}

int main(int argc, char **argv)
{
	MPI_Request request;
	MPI_Comm half;
	MPI_Comm comm;

	MPI_Init(&argc, &argv);
	rank = rank_in(WORLD);
	use(MPI_COMM_SELF);
	MPI_Comm_split(WORLD, rank == 1 ? MPI_UNDEFINED : 0, -rank, &comm);
	use(comm);
	MPI_Comm_split(WORLD, rank % 2, -rank, &half);
	use(half);
	MPI_Comm_set_name(half, rank % 2 ? "odd" : "even");
	MPI_Barrier(half);
	MPI_Comm_idup(half, &comm, &request);
	MPI_Wait(&request, MPI_STATUS_IGNORE);
	use(comm);
	MPI_Comm_dup_with_info(comm, MPI_INFO_NULL, &comm);
	use(comm);
	MPI_Comm_split_type(WORLD, MPI_COMM_TYPE_SHARED, -rank, MPI_INFO_NULL, &comm);
	use(comm);
	from_groups();
	topologies();
	intercommunicators(half);
	return MPI_Finalize();
}
