// The C++ classes that MPI 3 removed, which older libraries still have. For 2 ranks.
#include <mpi.h>

int main(int argc, char **argv)
{
	int value = 0;

	MPI_Init(&argc, &argv);

	const MPI::Intracomm copy = MPI::COMM_WORLD.Dup();

	if (copy.Get_rank() == 0)
		copy.Send(&value, 1, MPI::INT, 1, 0);
	else
		copy.Recv(&value, 1, MPI::INT, 0, 0);
	MPI_Finalize();
	return value;
}
