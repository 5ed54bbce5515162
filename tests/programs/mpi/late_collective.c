/* Each of two ranks waits at once for a message and two collectives. Rank 1 is late for the second.
 */
#include <mpi.h>
#include <unistd.h>

int main(int argc, char **argv)
{
	MPI_Request requests[3];
	MPI_Status statuses[3];
	int rank, received, sum;

	MPI_Init(&argc, &argv);
	MPI_Comm_rank(MPI_COMM_WORLD, &rank);
	MPI_Irecv(&received, 1, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD, &requests[0]);
	MPI_Send(&rank, 1, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD);
	MPI_Ibarrier(MPI_COMM_WORLD, &requests[1]);
	usleep(rank * 300000);
	MPI_Iallreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD, &requests[2]);
	MPI_Waitall(3, requests, statuses);
	MPI_Finalize();
	return 0;
}
