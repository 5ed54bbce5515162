#include <mpi.h>
#include <stddef.h>

__attribute__((noinline)) static void synchronise(void)
{
	MPI_Barrier(MPI_COMM_WORLD);
}

int main(void)
{
	MPI_Init(NULL, NULL);
	synchronise();
	return MPI_Finalize();
}
