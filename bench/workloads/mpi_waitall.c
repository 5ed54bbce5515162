/* The cost of a traced MPI_Waitall on 1000 requests, alone and with the calls that post them.
 * Usage: mpi_waitall ROUNDS. In a round, one rank sends itself 500 messages. */
#include <mpi.h>

#include "../stopwatch.h"

enum {
	MESSAGES = 500
};

int main(int argc, char **argv)
{
	static MPI_Request requests[2 * MESSAGES];
	static MPI_Status statuses[2 * MESSAGES];
	static int out, in[MESSAGES];
	double waiting_ns = 0;

	MPI_Init(&argc, &argv);

	struct stopwatch watch = stopwatch_start(argc, argv);

	for (long round = 0; round < watch.rounds; round++) {
		for (int i = 0; i < MESSAGES; i++)
			MPI_Irecv(&in[i], 1, MPI_INT, 0, 7, MPI_COMM_WORLD, &requests[i]);
		for (int i = 0; i < MESSAGES; i++)
			MPI_Isend(&out, 1, MPI_INT, 0, 7, MPI_COMM_WORLD, &requests[MESSAGES + i]);
		waiting_ns -= now_ns();
		MPI_Waitall(2 * MESSAGES, requests, statuses);
		waiting_ns += now_ns();
	}
	stopwatch_print(&watch, 1, "round");
	printf("%.3f ns per wait\n", waiting_ns / watch.rounds);
	return MPI_Finalize();
}
