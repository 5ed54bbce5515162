/* Rank 0 sends 1, 2, 3 and 4 ints with one tag. Rank 1 pauses over the second, in a communicator
 * that both made during a pause. */
#include "check.h"

int main(int argc, char **argv)
{
	MPI_Request request;
	MPI_Comm comm;
	int data[4] = {0};
	int done = 0;

	MPI_Init(&argc, &argv);

	int rank = rank_in(MPI_COMM_WORLD);

	MPI_Pcontrol(0);
	MPI_Comm_dup(MPI_COMM_WORLD, &comm);
	MPI_Barrier(comm);
	MPI_Pcontrol(1);
	for (int count = 1; count <= 4; count++) {
		if (rank == 0) {
			MPI_Send(data, count, MPI_INT, 1, 0, comm);
		} else if (count != 2) {
			MPI_Recv(data, 4, MPI_INT, 0, 0, comm, MPI_STATUS_IGNORE);
		} else {
			MPI_Pcontrol(0);
			MPI_Irecv(data, 4, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, comm, &request);
			while (!done)
				MPI_Test(&request, &done, MPI_STATUS_IGNORE);
			MPI_Comm_size(comm, &done);
			MPI_Pcontrol(1);
		}
	}
	MPI_Barrier(comm);
	return MPI_Finalize();
}
