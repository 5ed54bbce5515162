/* Six communicators are made and freed in turn, so MPI can hand out the same
 * handle again, each time with another rank order. Local 0 sends to local 1.
 *
 * Right values (3 ranks): 6 messages, 84 bytes.
 *   0 -> 1  tag 0, 4 bytes      0 -> 1  tag 3, 16 bytes
 *   2 -> 0  tag 1, 8 bytes      2 -> 0  tag 4, 20 bytes
 *   1 -> 2  tag 2, 12 bytes     1 -> 2  tag 5, 24 bytes
 *   MPI_Comm_split 18, MPI_Comm_free 18, MPI_Send 6, MPI_Recv 6
 */
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv)
{
	int rank, bad = 0;

	MPI_Init(&argc, &argv);
	MPI_Comm_rank(MPI_COMM_WORLD, &rank);
	for (int round = 0; round < 6; round++) {
		int local, buf[6] = {rank};
		MPI_Comm comm;
		MPI_Status st;

		MPI_Comm_split(MPI_COMM_WORLD, 0, (rank + round) % 3, &comm);
		MPI_Comm_rank(comm, &local);
		if (local == 0) {
			MPI_Send(buf, round + 1, MPI_INT, 1, round, comm);
		} else if (local == 1) {
			MPI_Recv(buf, round + 1, MPI_INT, 0, round, comm, &st);
			bad |= buf[0] != (rank + 2) % 3;
		}
		MPI_Comm_free(&comm);
	}
	if (rank == 0)
		puts(bad ? "FAILED" : "ok");
	MPI_Finalize();
	return bad;
}
