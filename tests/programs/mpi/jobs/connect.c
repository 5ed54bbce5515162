/* Ranks 0 and 1 serve a port, and ranks 2 and 3 each connect to it alone, in turn. */
#include "greet.h"

int main(int argc, char **argv)
{
	char port[MPI_MAX_PORT_NAME] = "";
	MPI_Comm side;
	MPI_Comm bridge;

	MPI_Init(&argc, &argv);

	int rank = rank_in(MPI_COMM_WORLD);
	int is_client = rank >= 2;

	MPI_Comm_split(MPI_COMM_WORLD, is_client ? rank : 0, rank, &side);
	if (rank == 0)
		MPI_Open_port(MPI_INFO_NULL, port);
	MPI_Bcast(port, MPI_MAX_PORT_NAME, MPI_CHAR, 0, MPI_COMM_WORLD);
	for (int client = 2; client < 4; client++) {
		if (!is_client)
			MPI_Comm_accept(port, MPI_INFO_NULL, 0, side, &bridge);
		else if (rank == client)
			MPI_Comm_connect(port, MPI_INFO_NULL, 0, side, &bridge);
		if (!is_client || rank == client)
			greet_and_part(bridge, is_client, 1);
		MPI_Barrier(MPI_COMM_WORLD);
	}
	if (rank == 0)
		MPI_Close_port(port);
	MPI_Comm_free(&side);
	return MPI_Finalize();
}
