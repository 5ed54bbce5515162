/* Collectives get MPI_DATATYPE_NULL and null arrays wherever the standard says
 * an argument is ignored. Asking MPI about those, or reading them, is fatal.
 *
 * Right values (3 ranks): no point-to-point message.
 *   MPI_Allgather 3, MPI_Gatherv 3, MPI_Scatter 3, MPI_Alltoallv 3
 */
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv)
{
	int rank, bad = 0, all[3] = {0}, ones[3] = {1, 1, 1}, at[3] = {0, 1, 2};
	MPI_Datatype none = MPI_DATATYPE_NULL;
	MPI_Comm world = MPI_COMM_WORLD;

	MPI_Init(&argc, &argv);
	MPI_Comm_rank(world, &rank);
	all[rank] = rank + 1;
	MPI_Allgather(MPI_IN_PLACE, 0, none, all, 1, MPI_INT, world);
	bad |= all[0] != 1 || all[1] != 2 || all[2] != 3;

	int mine = 10 * rank;
	if (rank == 0) {
		MPI_Gatherv(MPI_IN_PLACE, 0, none, all, ones, at, MPI_INT, 0, world);
		MPI_Scatter(all, 1, MPI_INT, MPI_IN_PLACE, 0, none, 0, world);
	} else {
		MPI_Gatherv(&mine, 1, MPI_INT, NULL, NULL, NULL, none, 0, world);
		mine = -1;
		MPI_Scatter(NULL, 0, none, &mine, 1, MPI_INT, 0, world);
	}
	bad |= mine != 10 * rank;

	for (int i = 0; i < 3; i++)
		all[i] = 10 * rank + i;
	MPI_Alltoallv(MPI_IN_PLACE, NULL, NULL, none, all, ones, at, MPI_INT, world);
	for (int i = 0; i < 3; i++)
		bad |= all[i] != 10 * i + rank;
	if (rank == 0)
		puts(bad ? "FAILED" : "ok");
	MPI_Finalize();
	return bad;
}
