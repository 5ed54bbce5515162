/* Compares the probe's direct reading of a status with the library's own. */
#include "check.h"
#include "probes/mpi/probe/status.h"

int main(int argc, char **argv)
{
	const MPI_Count sizes[] = {0, 1, 0x7fffffff, 0x80000000, 0x100000001, 0x123456789abc};

	MPI_Init(&argc, &argv);
	for (size_t i = 0; i < 2 * sizeof(sizes) / sizeof(*sizes); i++) {
		MPI_Status status = {0};
		MPI_Count bytes;
		int cancelled;

		MPI_Status_set_elements_x(&status, MPI_BYTE, sizes[i / 2]);
		MPI_Status_set_cancelled(&status, (int)(i % 2));
		MPI_Get_elements_x(&status, MPI_BYTE, &bytes);
		MPI_Test_cancelled(&status, &cancelled);
		CHECK(bytes == sizes[i / 2] && weft_mpi_status_bytes(&status) == (uint64_t)bytes);
		CHECK(weft_mpi_status_cancelled(&status) == (cancelled != 0));
	}
	puts("ok");
	return MPI_Finalize();
}
