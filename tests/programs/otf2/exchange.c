/* A message in the world, and one with a broadcast in its reverse. For two ranks. */
#include <mpi.h>

int main(int argc, char **argv)
{
	int rank, data[3] = {0};
	MPI_Comm reversed;

	MPI_Init(&argc, &argv);
	MPI_Comm_rank(MPI_COMM_WORLD, &rank);
	MPI_Comm_split(MPI_COMM_WORLD, 0, -rank, &reversed);
	if (rank == 0) {
		MPI_Send(data, 3, MPI_INT, 1, 1, MPI_COMM_WORLD);
		MPI_Recv(data, 3, MPI_INT, MPI_ANY_SOURCE, 2, reversed, MPI_STATUS_IGNORE);
	} else {
		MPI_Recv(data, 3, MPI_INT, 0, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
		MPI_Send(data, 1, MPI_INT, 1, 2, reversed);
	}
	MPI_Bcast(data, 3, MPI_INT, 0, reversed);
	MPI_Finalize();
	return 0;
}
