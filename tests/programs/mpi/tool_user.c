/* Sends itself three messages, the last of them past any tool. */
#include <mpi.h>
#include <stddef.h>

int main(int argc, char **argv)
{
	MPI_Request requests[3];

	MPI_Init(&argc, &argv);
	MPI_Pcontrol(2, "phase", 1.5);
	for (int i = 0; i < 3; i++)
		MPI_Irecv(NULL, 0, MPI_INT, 0, 1, MPI_COMM_WORLD, &requests[i]);
	MPI_Send(NULL, 0, MPI_INT, 0, 1, MPI_COMM_WORLD);
	MPI_Send(NULL, 0, MPI_INT, 0, 1, MPI_COMM_WORLD);
	PMPI_Send(NULL, 0, MPI_INT, 0, 1, MPI_COMM_WORLD);
	MPI_Waitall(3, requests, MPI_STATUSES_IGNORE);
	return MPI_Finalize();
}
