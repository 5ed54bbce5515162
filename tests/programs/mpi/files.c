/* Reads and writes in each manner, once past the file's end. For 1 rank. */
#include "check.h"

int main(int argc, char **argv)
{
	int values[10] = {0};
	MPI_File file;
	MPI_Request request;
	MPI_Status status;

	MPI_Init(&argc, &argv);
	CHECK(MPI_File_open(MPI_COMM_WORLD, "missing", MPI_MODE_RDONLY, MPI_INFO_NULL, &file) !=
	      MPI_SUCCESS);
	MPI_File_open(MPI_COMM_WORLD, "the data", MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL,
		      &file);
	MPI_File_write(file, values, 2, MPI_INT, MPI_STATUS_IGNORE);
	MPI_File_iwrite_at(file, 8, values, 3, MPI_INT, &request);
	MPI_Waitall(1, &request, MPI_STATUSES_IGNORE);
	MPI_File_write_at_all_begin(file, 20, values, 1, MPI_INT);
	MPI_File_write_at_all_end(file, values, &status);
	MPI_File_sync(file);
	MPI_File_read_at(file, 4, values, 10, MPI_INT, &status);
	MPI_File_read_at_all(file, 0, values, 4, MPI_INT, MPI_STATUS_IGNORE);
	MPI_File_close(&file);
	MPI_Finalize();
	return 0;
}
