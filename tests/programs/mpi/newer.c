/* Looks for functions by weak references, as mpi4py does. Only MPICH has the second. */
#include <mpi.h>
#include <stdio.h>

#pragma weak MPI_Barrier
extern void lacking(void) __asm__("MPI_Send_c") __attribute__((weak));

int main(void)
{
	MPI_Init(NULL, NULL);
	printf("has %d, lacks %d\n", MPI_Barrier != NULL, lacking == NULL);
	fflush(stdout);
	if (MPI_Barrier != NULL)
		MPI_Barrier(MPI_COMM_WORLD);
	return MPI_Finalize();
}
