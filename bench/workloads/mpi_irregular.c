/* A run without a repeating pattern: peers, batch lengths, tags, sizes and pauses are all drawn at
 * random, from a fixed seed. Usage: mpi_irregular MESSAGES, for each rank. A message is 2 calls. */
#include <mpi.h>
#include <stdint.h>
#include <stdlib.h>

enum {
	LONGEST_BATCH = 256,
	LARGEST_MESSAGE = 200,
	TAGS = 16,
	LONGEST_PAUSE = 100
};

static int draw(uint64_t *state, int choices)
{
	*state = *state * 6364136223846793005U + 1442695040888963407U;
	return (int)((*state >> 33) % choices);
}

static void exchange(int messages, int from, int to, uint64_t *own)
{
	static char out[LARGEST_MESSAGE], in[LONGEST_BATCH][LARGEST_MESSAGE];
	static MPI_Request requests[2 * LONGEST_BATCH];
	static MPI_Status statuses[2 * LONGEST_BATCH];

	for (int i = 0; i < messages; i++) {
		MPI_Irecv(in[i], LARGEST_MESSAGE, MPI_CHAR, from, MPI_ANY_TAG, MPI_COMM_WORLD,
			  &requests[i]);
		for (volatile int pause = draw(own, LONGEST_PAUSE); pause > 0; pause--)
			continue;
		int size = draw(own, LARGEST_MESSAGE);

		MPI_Isend(out, size, MPI_CHAR, to, draw(own, TAGS), MPI_COMM_WORLD,
			  &requests[messages + i]);
	}
	MPI_Waitall(2 * messages, requests, statuses);
}

int main(int argc, char **argv)
{
	int rank, ranks, value = 0;

	MPI_Init(&argc, &argv);
	MPI_Comm_rank(MPI_COMM_WORLD, &rank);
	MPI_Comm_size(MPI_COMM_WORLD, &ranks);

	uint64_t common = 0, own = rank + 1;

	for (long left = argc > 1 ? strtol(argv[1], NULL, 10) : 0; left > 0;) {
		int batch = 1 + draw(&common, left < LONGEST_BATCH ? (int)left : LONGEST_BATCH);
		int shift = draw(&common, ranks);

		exchange(batch, (rank + ranks - shift) % ranks, (rank + shift) % ranks, &own);
		if (draw(&common, 8) == 0)
			MPI_Bcast(&value, 1, MPI_INT, shift, MPI_COMM_WORLD);
		left -= batch;
	}
	return MPI_Finalize();
}
