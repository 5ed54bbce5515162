/* Rank 1 cancels three receives that nothing matches, then tries to cancel one
 * that has already matched. Only the last of the four delivers a message.
 *
 * Right values (2 ranks): 2 messages, 20 bytes, nothing with tag 99.
 *   0 -> 1  tag 1, 16 bytes
 *   0 -> 1  tag 2, 4 bytes
 *   MPI_Ssend 1, MPI_Send 1, MPI_Recv 1, MPI_Irecv 4, MPI_Cancel 4, MPI_Wait 4
 */
#include <mpi.h>
#include <stdio.h>

static int was_cancelled(MPI_Request *req)
{
	MPI_Status st;
	int flag;

	MPI_Cancel(req);
	MPI_Wait(req, &st);
	MPI_Test_cancelled(&st, &flag);
	return flag;
}

int main(int argc, char **argv)
{
	int rank, bad = 0, go = 1, data[4] = {0};
	MPI_Request req;

	MPI_Init(&argc, &argv);
	MPI_Comm_rank(MPI_COMM_WORLD, &rank);
	if (rank == 0) {
		data[3] = 44;
		MPI_Ssend(data, 4, MPI_INT, 1, 1, MPI_COMM_WORLD);
		MPI_Send(&go, 1, MPI_INT, 1, 2, MPI_COMM_WORLD);
	} else {
		for (int i = 0; i < 3; i++) {
			MPI_Irecv(data, 4, MPI_INT, 0, 99, MPI_COMM_WORLD, &req);
			bad |= !was_cancelled(&req);
		}
		MPI_Irecv(data, 4, MPI_INT, 0, 1, MPI_COMM_WORLD, &req);
		MPI_Recv(&go, 1, MPI_INT, 0, 2, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
		bad |= was_cancelled(&req) || data[3] != 44;
		puts(bad ? "FAILED" : "ok");
	}
	MPI_Finalize();
	return bad;
}
