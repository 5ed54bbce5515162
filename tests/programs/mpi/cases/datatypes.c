/* Derived datatypes: one with holes that is freed while its transfer is open, a
 * second that may reuse the handle, a half-filled element, an empty message.
 *
 * Right values (2 ranks): 4 messages, 100 bytes (data, not extent).
 *   0 -> 1  tag 1, 32 bytes     0 -> 1  tag 3, 20 bytes
 *   0 -> 1  tag 2, 48 bytes     0 -> 1  tag 4, 0 bytes
 *   MPI_Isend 1, MPI_Irecv 1, MPI_Wait 2, MPI_Send 3, MPI_Recv 3
 */
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv)
{
	int rank, count, bad = 0, buf[20];
	MPI_Datatype type;
	MPI_Request req;
	MPI_Status st;

	MPI_Init(&argc, &argv);
	MPI_Comm_rank(MPI_COMM_WORLD, &rank);
	for (int i = 0; i < 20; i++)
		buf[i] = rank == 0 ? i : -1;

	MPI_Type_vector(4, 2, 5, MPI_INT, &type);
	MPI_Type_commit(&type);
	if (rank == 0)
		MPI_Isend(buf, 1, type, 1, 1, MPI_COMM_WORLD, &req);
	else
		MPI_Irecv(buf, 1, type, 0, 1, MPI_COMM_WORLD, &req);
	MPI_Type_free(&type);
	MPI_Type_contiguous(4, MPI_INT, &type);
	MPI_Type_commit(&type);
	MPI_Wait(&req, &st);

	if (rank == 0) {
		MPI_Send(buf, 3, type, 1, 2, MPI_COMM_WORLD);
		MPI_Send(buf, 5, MPI_INT, 1, 3, MPI_COMM_WORLD);
		MPI_Send(NULL, 0, type, 1, 4, MPI_COMM_WORLD);
	} else {
		bad |= buf[16] != 16 || buf[2] != -1;
		MPI_Recv(buf, 3, type, 0, 2, MPI_COMM_WORLD, &st);
		bad |= buf[2] != 2;
		MPI_Recv(buf, 2, type, 0, 3, MPI_COMM_WORLD, &st);
		MPI_Get_count(&st, type, &count);
		bad |= count != MPI_UNDEFINED;
		MPI_Recv(NULL, 0, type, 0, 4, MPI_COMM_WORLD, &st);
		puts(bad ? "FAILED" : "ok");
	}
	MPI_Type_free(&type);
	MPI_Finalize();
	return bad;
}
