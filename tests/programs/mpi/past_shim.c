/* Initialises MPI through a handle on its library, which no preloaded object sees. */
#include "check.h"

#include <dlfcn.h>

int main(int argc, char **argv)
{
	void *library = dlopen(argv[1], RTLD_NOW);
	int data = 0;

	((__typeof__(MPI_Init) *)dlsym(library, "MPI_Init"))(&argc, &argv);
	MPI_Sendrecv_replace(&data, 1, MPI_INT, 0, 1, 0, 1, MPI_COMM_SELF, MPI_STATUS_IGNORE);

	int peer = 1 - rank_in(MPI_COMM_WORLD);

	MPI_Sendrecv_replace(&data, 1, MPI_INT, peer, 2, peer, 2, MPI_COMM_WORLD,
			     MPI_STATUS_IGNORE);
	return MPI_Finalize();
}
