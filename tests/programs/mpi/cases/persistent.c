/* Two ranks restart the same persistent send and receive five times. Waiting on
 * inactive requests, and a request that is never started, move no data.
 *
 * Right values (2 ranks): 10 messages, 480 bytes.
 *   0 -> 1  tag 5, 32 bytes, five times
 *   1 -> 0  tag 6, 64 bytes, five times
 *   MPI_Send_init 4, MPI_Recv_init 2, MPI_Startall 6, MPI_Start 8,
 *   MPI_Waitall 12, MPI_Request_free 6
 */
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv)
{
	int rank, bad = 0, out[16] = {0}, in[16];
	MPI_Request req[3];
	MPI_Status st[3];

	MPI_Init(&argc, &argv);
	MPI_Comm_rank(MPI_COMM_WORLD, &rank);
	int peer = 1 - rank;
	MPI_Recv_init(in, 16, MPI_INT, peer, 5 + peer, MPI_COMM_WORLD, &req[0]);
	MPI_Send_init(out, 8 * (rank + 1), MPI_INT, peer, 5 + rank, MPI_COMM_WORLD, &req[1]);
	MPI_Send_init(out, 1, MPI_INT, peer, 99, MPI_COMM_WORLD, &req[2]);
	for (int round = 0; round < 5; round++) {
		out[0] = 100 * rank + round;
		if (round < 3) {
			MPI_Startall(2, req);
		} else {
			MPI_Start(&req[0]);
			MPI_Start(&req[1]);
		}
		MPI_Waitall(2, req, st);
		bad |= in[0] != 100 * peer + round || st[0].MPI_TAG != 5 + peer;
	}
	MPI_Waitall(3, req, st);
	for (int i = 0; i < 3; i++)
		MPI_Request_free(&req[i]);
	if (rank == 0)
		puts(bad ? "FAILED" : "ok");
	MPI_Finalize();
	return bad;
}
