/* Peak memory of a process whose threads make MPI calls in turn, and stay alive until all have.
 * Usage: mpi_threads THREADS ROUNDS. A round is 3 calls and 1 message, on each thread. */
#include <mpi.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static long rounds;
static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;
static pthread_barrier_t all_done;

static void *make_calls(void *unused)
{
	int out = 1, in;

	pthread_mutex_lock(&turn);
	for (long i = 0; i < rounds; i++) {
		MPI_Request request;

		MPI_Irecv(&in, 1, MPI_INT, 0, 7, MPI_COMM_WORLD, &request);
		MPI_Send(&out, 1, MPI_INT, 0, 7, MPI_COMM_WORLD);
		MPI_Wait(&request, MPI_STATUS_IGNORE);
	}
	pthread_mutex_unlock(&turn);
	pthread_barrier_wait(&all_done);
	return unused;
}

/* getrusage would also count what the process held before its exec. */
static void print_peak_memory(void)
{
	static const char key[] = "VmHWM:";
	FILE *status = fopen("/proc/self/status", "r");
	char line[256];

	if (!status)
		return;
	while (fgets(line, sizeof(line), status))
		if (strncmp(line, key, strlen(key)) == 0)
			printf("%ld bytes at the peak\n",
			       1024 * strtol(line + strlen(key), NULL, 10));
	fclose(status);
}

int main(int argc, char **argv)
{
	int threads = argc == 3 ? (int)strtol(argv[1], NULL, 10) : 0, provided;

	if (threads < 1)
		return 2;
	rounds = strtol(argv[2], NULL, 10);
	MPI_Init_thread(&argc, &argv, MPI_THREAD_SERIALIZED, &provided);
	pthread_barrier_init(&all_done, NULL, threads);

	pthread_t others[threads];

	for (int i = 1; i < threads; i++)
		if (pthread_create(&others[i], NULL, make_calls, NULL) != 0)
			return MPI_Abort(MPI_COMM_WORLD, 1);
	make_calls(NULL);
	for (int i = 1; i < threads; i++)
		pthread_join(others[i], NULL);
	MPI_Finalize();
	print_peak_memory();
	return 0;
}
