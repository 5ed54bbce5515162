/* MPICH's I/O layer is built on MPI calls, which are not the program's. */
#include "check.h"

int main(int argc, char **argv)
{
	MPI_Request request;
	MPI_File file;

	MPI_Init(&argc, &argv);

	int rank = rank_in(MPI_COMM_WORLD);

	MPI_File_open(MPI_COMM_WORLD, "data", MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL,
		      &file);
	MPI_File_write_at_all(file, 4L * rank, &rank, 1, MPI_INT, MPI_STATUS_IGNORE);
	MPI_File_iwrite_at(file, 8 + 4L * rank, &rank, 1, MPI_INT, &request);
	MPI_Wait(&request, MPI_STATUS_IGNORE);
	MPI_File_close(&file);
	return MPI_Finalize();
}
