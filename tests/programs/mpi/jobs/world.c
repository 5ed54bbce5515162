/* All ranks greet each other ROUNDS times. */
#include "greet.h"

#ifndef ROUNDS
#define ROUNDS 1
#endif

int main(int argc, char **argv)
{
	MPI_Init(&argc, &argv);
	for (int round = 0; round < ROUNDS; round++)
		greet_all(MPI_COMM_WORLD, round);
	return MPI_Finalize();
}
