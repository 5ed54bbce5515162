/* Three ranks with two sessions and no MPI_Init. Their communicators differ only in the string
 * tag, the session, the turn or the order of the group. The last joins rank 0 to the others. */
#include "greet.h"

static MPI_Group choose(MPI_Session session, int count, const int *ranks)
{
	MPI_Group world;
	MPI_Group chosen;

	MPI_Group_from_session_pset(session, "mpi://WORLD", &world);
	MPI_Group_incl(world, count, ranks, &chosen);
	MPI_Group_free(&world);
	return chosen;
}

static MPI_Comm make(MPI_Session session, const char *name, const int *order)
{
	MPI_Group group = choose(session, 3, order);
	MPI_Comm comm;

	MPI_Comm_create_from_group(group, name, MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &comm);
	MPI_Group_free(&group);
	return comm;
}

static MPI_Comm make_bridge(MPI_Session session, int rank)
{
	MPI_Group sides[] = {choose(session, 1, (int[]){0}), choose(session, 2, (int[]){1, 2})};
	MPI_Comm comm;

	MPI_Intercomm_create_from_groups(sides[rank > 0], 0, sides[rank == 0], 0, "org.weft.bridge",
					 MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &comm);
	MPI_Group_free(&sides[0]);
	MPI_Group_free(&sides[1]);
	return comm;
}

int main(void)
{
	const int forward[] = {0, 1, 2};
	MPI_Session sessions[2];
	MPI_Comm comms[6];

	for (int i = 0; i < 2; i++)
		MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &sessions[i]);
	comms[0] = make(sessions[0], "org.weft.one", forward);
	comms[1] = make(sessions[0], "org.weft.two", forward);
	comms[2] = make(sessions[1], "org.weft.one", forward);
	comms[3] = make(sessions[0], "org.weft.one", forward);
	comms[4] = make(sessions[0], "org.weft.one", (int[]){2, 1, 0});
	comms[5] = make_bridge(sessions[0], rank_in(comms[0]));
	for (int i = 0; i < 6; i++) {
		greet_all(comms[i], i);
		MPI_Comm_free(&comms[i]);
	}
	MPI_Session_finalize(&sessions[1]);
	return MPI_Session_finalize(&sessions[0]);
}
