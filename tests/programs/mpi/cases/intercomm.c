/* An intercommunicator joins the group (world 1) to the group (world 2, world 0).
 * Ranks in its calls name members of the remote group.
 *
 * Right values (3 ranks): 4 messages, 40 bytes.
 *   1 -> 2  tag 1, 4 bytes      2 -> 1  tag 3, 12 bytes
 *   1 -> 0  tag 2, 8 bytes      0 -> 1  tag 4, 16 bytes
 *   MPI_Intercomm_create 3, MPI_Send 4, MPI_Recv 4, MPI_Bcast 3 (root: world 1)
 */
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv)
{
	int rank, local, bad = 0, in[4];
	MPI_Comm group, inter;
	MPI_Status st;

	MPI_Init(&argc, &argv);
	MPI_Comm_rank(MPI_COMM_WORLD, &rank);
	int alone = rank == 1, out[4] = {rank}, word = alone ? 77 : 0;
	MPI_Comm_split(MPI_COMM_WORLD, alone, -rank, &group);
	MPI_Comm_rank(group, &local);
	MPI_Intercomm_create(group, 0, MPI_COMM_WORLD, alone ? 2 : 1, 50, &inter);
	if (alone) {
		for (int remote = 0; remote < 2; remote++) {
			MPI_Send(out, 1 + remote, MPI_INT, remote, 1 + remote, inter);
			MPI_Recv(in, 3 + remote, MPI_INT, remote, 3 + remote, inter, &st);
			bad |= in[0] != 2 - 2 * remote;
		}
	} else {
		MPI_Recv(in, 1 + local, MPI_INT, 0, 1 + local, inter, &st);
		MPI_Send(out, 3 + local, MPI_INT, 0, 3 + local, inter);
		bad |= in[0] != 1;
	}
	MPI_Bcast(&word, 1, MPI_INT, alone ? MPI_ROOT : 0, inter);
	bad |= word != 77;
	MPI_Comm_free(&inter);
	MPI_Comm_free(&group);
	if (rank == 0)
		puts(bad ? "FAILED" : "ok");
	MPI_Finalize();
	return bad;
}
