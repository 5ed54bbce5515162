/* Every kind of record that a filter can name: calls, polls, a region, a mark and a counter. Each
 * rank sends one message to the next. */
#include <mpi.h>
#include <weft/weft.h>

int main(int argc, char **argv)
{
	MPI_Request request;
	int rank, size, in, found;

	MPI_Init(&argc, &argv);
	MPI_Comm_rank(MPI_COMM_WORLD, &rank);
	MPI_Comm_size(MPI_COMM_WORLD, &size);
	weft_enter(weft_region("halo swap"));
	MPI_Irecv(&in, 1, MPI_INT, (rank + size - 1) % size, 0, MPI_COMM_WORLD, &request);
	MPI_Send(&rank, 1, MPI_INT, (rank + 1) % size, 0, MPI_COMM_WORLD);
	MPI_Wait(&request, MPI_STATUS_IGNORE);
	weft_leave(weft_region("halo swap"));
	for (int i = 0; i < 5; i++)
		MPI_Iprobe(MPI_ANY_SOURCE, 1, MPI_COMM_WORLD, &found, MPI_STATUS_IGNORE);
	weft_mark("swapped");
	weft_counter("résidu", 0.5);
	MPI_Bcast(&in, 1, MPI_INT, 1, MPI_COMM_WORLD);
	return MPI_Finalize();
}
