/* Under MPI_THREAD_MULTIPLE, three threads of each rank call MPI at once.
 *
 * Right values (2 ranks): 300 messages, 2400 bytes; each thread uses one tag.
 *   0 -> 1  tag t, 4 * t bytes, 100 times, for t = 1, 2, 3
 *   MPI_Isend 300, MPI_Wait 300, MPI_Recv 300
 */
#include <mpi.h>
#include <pthread.h>
#include <stdio.h>

static int rank;

static void *stream(void *arg)
{
	int tag = *(int *)arg, wrong = 0;

	for (int i = 0; i < 100; i++) {
		int buf[3] = {rank == 0 ? 1000 * tag + i : -1};
		MPI_Request req;
		MPI_Status st;

		if (rank == 0) {
			MPI_Isend(buf, tag, MPI_INT, 1, tag, MPI_COMM_WORLD, &req);
			MPI_Wait(&req, &st);
		} else {
			MPI_Recv(buf, tag, MPI_INT, 0, tag, MPI_COMM_WORLD, &st);
		}
		wrong |= buf[0] != 1000 * tag + i;
	}
	return wrong ? arg : NULL;
}

int main(int argc, char **argv)
{
	int level, bad = 0, tags[3] = {1, 2, 3};
	pthread_t threads[3];

	MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &level);
	MPI_Comm_rank(MPI_COMM_WORLD, &rank);
	if (level != MPI_THREAD_MULTIPLE)
		MPI_Abort(MPI_COMM_WORLD, 1);
	for (int i = 0; i < 3; i++)
		if (pthread_create(&threads[i], NULL, stream, &tags[i]))
			MPI_Abort(MPI_COMM_WORLD, 1);
	for (int i = 0; i < 3; i++) {
		void *wrong;
		bad |= pthread_join(threads[i], &wrong) || wrong;
	}
	if (rank == 1)
		puts(bad ? "FAILED" : "ok");
	MPI_Finalize();
	return bad;
}
