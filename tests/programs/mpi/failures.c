/* Calls that fail, on one rank. It prints how each failed. Only the communicator in use lets errors
 * return, so a question of the probe's about a bad handle would end the program. */
#include "check.h"

static MPI_Comm comm;
static int handled;

static void count_error(MPI_Comm *where, int *error, ...)
{
	(void)where;
	(void)error;
	handled++;
}

static void report(const char *call, int error)
{
	int class;

	MPI_Error_class(error, &class);
	printf("%s: class %d, %d handled\n", call, class, handled);
}

#define TRY(call) report(#call, call)

static void bad_arguments(void)
{
	MPI_Request request;
	int data[4] = {0};

	TRY(MPI_Send(data, 1, MPI_DATATYPE_NULL, 0, 1, comm));
	TRY(MPI_Send(data, 1, (MPI_Datatype)0, 0, 1, comm));
	TRY(MPI_Send(data, -1, MPI_INT, 0, 1, comm));
	TRY(MPI_Send(data, 1, MPI_INT, 7, 1, comm));
	TRY(MPI_Isend(data, 1, MPI_INT, 0, -5, comm, &request));
	TRY(MPI_Irecv(data, -1, MPI_INT, 0, 1, comm, &request));
	TRY(MPI_Recv(data, 1, MPI_DATATYPE_NULL, 0, 1, comm, MPI_STATUS_IGNORE));
	TRY(MPI_Bcast(data, 1, MPI_INT, 7, comm));
	TRY(MPI_Allreduce(data, data + 1, 1, MPI_DATATYPE_NULL, MPI_SUM, comm));
}

/* Each receive has room for one of the two ints. */
static void truncations(void)
{
	MPI_Request sends[4];
	MPI_Request receives[2];
	int data[2] = {0};
	int room[2];

	for (int i = 0; i < 4; i++)
		MPI_Isend(data, i == 2 ? 1 : 2, MPI_INT, 0, 1, comm, &sends[i]);
	TRY(MPI_Recv(room, 1, MPI_INT, 0, 1, comm, MPI_STATUS_IGNORE));
	MPI_Irecv(room, 1, MPI_INT, 0, 1, comm, receives);
	TRY(MPI_Wait(receives, MPI_STATUS_IGNORE));
	MPI_Irecv(room, 1, MPI_INT, 0, 1, comm, &receives[0]);
	MPI_Irecv(room + 1, 1, MPI_INT, 0, 1, comm, &receives[1]);
	TRY(MPI_Waitall(2, receives, MPI_STATUSES_IGNORE));
	TRY(MPI_Waitall(4, sends, MPI_STATUSES_IGNORE));
}

static void bad_handles(void)
{
	int data = 0;

	TRY(MPI_Bcast(&data, 1, MPI_INT, 0, MPI_COMM_NULL));
	TRY(MPI_Wait(NULL, MPI_STATUS_IGNORE));
	TRY(MPI_Waitall(2, NULL, MPI_STATUSES_IGNORE));
	TRY(MPI_Request_free(NULL));
	TRY(MPI_Comm_dup(comm, NULL));
}

int main(int argc, char **argv)
{
	MPI_Errhandler handler;
	int data[3] = {0};

	MPI_Init(&argc, &argv);
	MPI_Comm_create_errhandler(count_error, &handler);
	MPI_Comm_dup(MPI_COMM_WORLD, &comm);
	MPI_Comm_set_errhandler(comm, handler);
	bad_arguments();
	MPI_Comm_set_errhandler(MPI_COMM_WORLD, handler);
	MPI_Comm_set_errhandler(MPI_COMM_SELF, handler);
	truncations();
	bad_handles();
	MPI_Sendrecv_replace(data, 3, MPI_INT, 0, 1, 0, 1, comm, MPI_STATUS_IGNORE);
	MPI_Barrier(comm);
	return MPI_Finalize();
}
