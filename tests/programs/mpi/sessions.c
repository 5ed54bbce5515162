/* Never calls MPI_Init. Two ranks swap 4 bytes in a communicator that reverses their order. */
#include "check.h"

int main(void)
{
	MPI_Session session;
	MPI_Group world;
	MPI_Group reversed;
	MPI_Comm comm;
	int data = 0;

	MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &session);
	MPI_Group_from_session_pset(session, "mpi://WORLD", &world);
	MPI_Group_incl(world, 2, (int[]){1, 0}, &reversed);
	MPI_Comm_create_from_group(reversed, "org.weft.test", MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL,
				   &comm);

	int rank = rank_in(comm);

	MPI_Sendrecv_replace(&data, 1, MPI_INT, 1 - rank, rank, 1 - rank, 1 - rank, comm,
			     MPI_STATUS_IGNORE);
	MPI_Comm_free(&comm);
	MPI_Group_free(&reversed);
	MPI_Group_free(&world);
	return MPI_Session_finalize(&session);
}
