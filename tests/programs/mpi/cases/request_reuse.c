/* Twelve small nonblocking transfers are open at once. MPI may give every send
 * that is already complete the same handle, and the program passes all handles
 * through one variable: neither value nor address identifies a request.
 *
 * Right values (2 ranks): 12 messages, 312 bytes, each completed exactly once.
 *   0 -> 1  tag t, 4 * t bytes, for t = 1 .. 12
 *   MPI_Isend 12, MPI_Irecv 12, MPI_Wait 24
 */
#include <mpi.h>
#include <stdio.h>

enum {
	N = 12
};

int main(int argc, char **argv)
{
	int rank, bad = 0, buf[N][N] = {{0}};
	MPI_Request current, saved[N];
	MPI_Status st;

	MPI_Init(&argc, &argv);
	MPI_Comm_rank(MPI_COMM_WORLD, &rank);
	for (int i = 0; i < N; i++) {
		if (rank == 0) {
			buf[i][i] = 70 + i;
			MPI_Isend(buf[i], i + 1, MPI_INT, 1, i + 1, MPI_COMM_WORLD, &current);
		} else {
			MPI_Irecv(buf[i], i + 1, MPI_INT, 0, i + 1, MPI_COMM_WORLD, &current);
		}
		saved[i] = current;
	}
	for (int i = N - 1; i >= 0; i--) {
		current = saved[i];
		MPI_Wait(&current, &st);
		bad |= current != MPI_REQUEST_NULL || buf[i][i] != 70 + i;
	}
	if (rank == 1)
		puts(bad ? "FAILED" : "ok");
	MPI_Finalize();
	return bad;
}
