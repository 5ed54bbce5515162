/* Rank 0 receives with MPI_ANY_SOURCE and MPI_ANY_TAG into oversized buffers,
 * mostly ignoring the status. Source, tag and size are known only on arrival.
 *
 * Right values (3 ranks): 8 messages, 144 bytes, the same seen from both ends.
 *   1 -> 0  tags 10, 11, 12, 13  with 4, 12, 20, 28 bytes
 *   2 -> 0  tags 20, 21, 22, 23  with 8, 16, 24, 32 bytes
 *   MPI_Send 8, MPI_Recv 4, MPI_Irecv 4, MPI_Waitall 1
 */
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv)
{
	int rank, bad = 0, buf[8][64] = {{0}};
	MPI_Comm world = MPI_COMM_WORLD;

	MPI_Init(&argc, &argv);
	MPI_Comm_rank(world, &rank);
	if (rank > 0) {
		for (int i = 0; i < 4; i++) {
			buf[i][0] = 10 * rank + i;
			MPI_Send(buf[i], rank + 2 * i, MPI_INT, 0, buf[i][0], world);
		}
	} else {
		MPI_Request req[4];
		MPI_Status st, *volatile no_statuses = MPI_STATUSES_IGNORE;
		int sum = 0;

		MPI_Recv(buf[0], 64, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, world, &st);
		bad |= st.MPI_TAG != buf[0][0] || st.MPI_SOURCE != buf[0][0] / 10;
		for (int i = 1; i < 4; i++)
			MPI_Recv(buf[i], 64, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, world,
				 MPI_STATUS_IGNORE);
		for (int i = 0; i < 4; i++)
			MPI_Irecv(buf[4 + i], 64, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, world,
				  &req[i]);
		MPI_Waitall(4, req, no_statuses);
		for (int i = 0; i < 8; i++)
			sum += buf[i][0];
		bad |= sum != 132;
		puts(bad ? "FAILED" : "ok");
	}
	MPI_Finalize();
	return bad;
}
