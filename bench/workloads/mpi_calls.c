/* The cost of a traced MPI call: one rank sends to itself, so the network plays no part.
 * Usage: mpi_calls ROUNDS. A round is 3 calls and 1 message. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static double now_ns(void)
{
	struct timespec t;
	clock_gettime(CLOCK_MONOTONIC, &t);
	return t.tv_sec * 1e9 + t.tv_nsec;
}

int main(int argc, char **argv)
{
	MPI_Init(&argc, &argv);
	long rounds = argc > 1 ? strtol(argv[1], NULL, 10) : 1000000;
	int out = 1, in;
	double start = now_ns();

	for (long i = 0; i < rounds; i++) {
		MPI_Request request;
		MPI_Irecv(&in, 1, MPI_INT, 0, 7, MPI_COMM_WORLD, &request);
		MPI_Send(&out, 1, MPI_INT, 0, 7, MPI_COMM_WORLD);
		MPI_Wait(&request, MPI_STATUS_IGNORE);
	}
	printf("%.1f ns per call\n", (now_ns() - start) / rounds / 3);
	return MPI_Finalize();
}
