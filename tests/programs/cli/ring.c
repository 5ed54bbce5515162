/* Passes 10 messages of 16 bytes from each rank to the next, then broadcasts from the last rank.
 * "exit N" sets the status. "hang" then leaves a message unreceived, writes its process id to
 * ready.RANK and waits for one that never comes. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void hang(int rank, int next)
{
	char name[32];

	MPI_Send(&rank, 1, MPI_INT, next, 98, MPI_COMM_WORLD);
	snprintf(name, sizeof name, "ready.%d", rank);

	FILE *file = fopen(name, "w");

	fprintf(file, "%d\n", getpid());
	fclose(file);
	alarm(60);
	MPI_Recv(&rank, 1, MPI_INT, next, 99, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

int main(int argc, char **argv)
{
	int out[4] = {0};
	int in[4];
	int rank;
	int size;

	MPI_Init(&argc, &argv);
	MPI_Comm_rank(MPI_COMM_WORLD, &rank);
	MPI_Comm_size(MPI_COMM_WORLD, &size);
	for (int tag = 0; tag < 10; tag++) {
		MPI_Request request;

		MPI_Irecv(in, 4, MPI_INT, (rank + size - 1) % size, tag, MPI_COMM_WORLD, &request);
		MPI_Send(out, 4, MPI_INT, (rank + 1) % size, tag, MPI_COMM_WORLD);
		MPI_Wait(&request, MPI_STATUS_IGNORE);
	}
	MPI_Bcast(out, 4, MPI_INT, size - 1, MPI_COMM_WORLD);
	if (argc > 1 && strcmp(argv[1], "hang") == 0)
		hang(rank, (rank + 1) % size);
	if (rank == 0)
		puts("ok");
	MPI_Finalize();
	return argc > 2 ? (int)strtol(argv[2], NULL, 10) : 0;
}
