/* Four threads of rank 0 send on one channel, and four of rank 1 receive from it. Message i of
 * thread t has (t + i) % SIZES + 1 bytes. */
#include "check.h"

#include <pthread.h>

enum {
	THREADS = 4,
	MESSAGES = 3000,
	SIZES = 7
};

static void *transfer(void *number)
{
	char buffer[SIZES] = {0};
	int sends = rank_in(MPI_COMM_WORLD) == 0;

	for (long i = 0; i < MESSAGES; i++) {
		if (sends)
			MPI_Send(buffer, (int)(((long)number + i) % SIZES + 1), MPI_BYTE, 1, 0,
				 MPI_COMM_WORLD);
		else
			MPI_Recv(buffer, SIZES, MPI_BYTE, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD,
				 MPI_STATUS_IGNORE);
	}
	return NULL;
}

int main(int argc, char **argv)
{
	pthread_t threads[THREADS];
	int provided;

	MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
	CHECK(provided == MPI_THREAD_MULTIPLE);
	for (long i = 0; i < THREADS; i++)
		pthread_create(&threads[i], NULL, transfer, (void *)i);
	for (int i = 0; i < THREADS; i++)
		pthread_join(threads[i], NULL);
	return MPI_Finalize();
}
