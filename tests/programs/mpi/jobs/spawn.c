/* Starts two jobs of two ranks in turn, by MPI_Comm_spawn and by MPI_Comm_spawn_multiple. The
 * parents greet both with the same tags. */
#include "greet.h"

int main(int argc, char **argv)
{
	MPI_Comm bridge;

	MPI_Init(&argc, &argv);
	MPI_Comm_get_parent(&bridge);
	if (bridge != MPI_COMM_NULL) {
		greet_and_part(bridge, 1, 1);
		greet_all(MPI_COMM_WORLD, 3);
		return MPI_Finalize();
	}
	MPI_Comm_spawn(argv[0], MPI_ARGV_NULL, 2, MPI_INFO_NULL, 0, MPI_COMM_WORLD, &bridge,
		       MPI_ERRCODES_IGNORE);
	greet_and_part(bridge, 0, 1);
	MPI_Comm_spawn_multiple(2, (char *[]){argv[0], argv[0]}, MPI_ARGVS_NULL, (int[]){1, 1},
				(MPI_Info[]){MPI_INFO_NULL, MPI_INFO_NULL}, 1, MPI_COMM_WORLD,
				&bridge, MPI_ERRCODES_IGNORE);
	greet_and_part(bridge, 0, 1);
	return MPI_Finalize();
}
