/* Halo exchange on an open chain whose ends talk to MPI_PROC_NULL. Those calls
 * happen, but they are not messages.
 *
 * Right values (3 ranks): 4 messages, 48 bytes, nothing with tag 3.
 *   0 -> 1 and 1 -> 2  tag 1, 16 bytes each
 *   1 -> 0 and 2 -> 1  tag 2, 8 bytes each
 *   MPI_Sendrecv, MPI_Isend, MPI_Irecv, MPI_Waitall, MPI_Send, MPI_Recv: 3 each
 */
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv)
{
	int rank, bad = 0;
	MPI_Comm world = MPI_COMM_WORLD;
	MPI_Request req[2];
	MPI_Status st[2];

	MPI_Init(&argc, &argv);
	MPI_Comm_rank(world, &rank);
	int left = rank > 0 ? rank - 1 : MPI_PROC_NULL;
	int right = rank < 2 ? rank + 1 : MPI_PROC_NULL;
	double mine[2] = {rank, rank}, from_left[2] = {-1, -1}, from_right = -1;

	MPI_Sendrecv(mine, 2, MPI_DOUBLE, right, 1, from_left, 2, MPI_DOUBLE, left, 1, world, st);
	bad |= from_left[1] != rank - 1 || st[0].MPI_SOURCE != left;

	MPI_Irecv(&from_right, 1, MPI_DOUBLE, right, 2, world, &req[0]);
	MPI_Isend(mine, 1, MPI_DOUBLE, left, 2, world, &req[1]);
	MPI_Waitall(2, req, st);
	bad |= from_right != (rank < 2 ? rank + 1 : -1);

	MPI_Send(mine, 2, MPI_DOUBLE, MPI_PROC_NULL, 3, world);
	MPI_Recv(mine, 2, MPI_DOUBLE, MPI_PROC_NULL, 3, world, st);
	bad |= mine[0] != rank || st[0].MPI_SOURCE != MPI_PROC_NULL;
	if (rank == 0)
		puts(bad ? "FAILED" : "ok");
	MPI_Finalize();
	return bad;
}
