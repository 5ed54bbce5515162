/* The cost of a traced collective, on one rank. Usage: mpi_collectives ROUNDS. A round is 3 calls.
 */
#include <mpi.h>

#include "../stopwatch.h"

int main(int argc, char **argv)
{
	MPI_Init(&argc, &argv);

	double value = 1, sum;
	struct stopwatch watch = stopwatch_start(argc, argv);

	for (long i = 0; i < watch.rounds; i++) {
		MPI_Barrier(MPI_COMM_WORLD);
		MPI_Bcast(&value, 1, MPI_DOUBLE, 0, MPI_COMM_WORLD);
		MPI_Allreduce(&value, &sum, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
	}
	stopwatch_print(&watch, 3, "call");
	return MPI_Finalize();
}
