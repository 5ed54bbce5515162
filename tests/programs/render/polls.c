/* Usage: polls MICROSECONDS. Polls in vain for a tenth of a second, with that much work between the
 * polls; then again inside a region; then sleeps as long with recording paused. */
#include <mpi.h>
#include <stdlib.h>
#include <unistd.h>
#include <weft/weft.h>

static void poll_in_vain(double work)
{
	int found;

	for (double end = PMPI_Wtime() + 0.1; PMPI_Wtime() < end;) {
		MPI_Iprobe(MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &found, MPI_STATUS_IGNORE);
		for (double until = PMPI_Wtime() + work; PMPI_Wtime() < until;)
			;
	}
}

int main(int argc, char **argv)
{
	double work = strtod(argv[1], NULL) / 1e6;
	weft_region_t overlap = weft_region("overlap");

	MPI_Init(&argc, &argv);
	poll_in_vain(work);
	weft_enter(overlap);
	poll_in_vain(work);
	weft_leave(overlap);
	MPI_Pcontrol(0);
	usleep(100000);
	MPI_Pcontrol(1);
	return MPI_Finalize();
}
