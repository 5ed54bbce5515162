/* Broadcasts to nobody else and sends 2 GiB + 1 MiB, from one piece of memory mapped over and over.
 */
#include "check.h"

#include <sys/mman.h>
#include <unistd.h>

enum {
	PIECE = 1 << 20,
	PIECES = 2049
};

int main(int argc, char **argv)
{
	FILE *backing = tmpfile();
	char *buffer =
		mmap(NULL, (size_t)PIECES * PIECE, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	MPI_Datatype piece;

	CHECK(backing && buffer != MAP_FAILED && ftruncate(fileno(backing), PIECE) == 0);
	for (size_t i = 0; i < PIECES; i++)
		CHECK(mmap(buffer + i * PIECE, PIECE, PROT_READ | PROT_WRITE,
			   MAP_SHARED | MAP_FIXED, fileno(backing), 0) != MAP_FAILED);

	MPI_Init(&argc, &argv);
	MPI_Type_contiguous(PIECE, MPI_BYTE, &piece);
	MPI_Type_commit(&piece);
	MPI_Bcast(buffer, PIECES, piece, 0, MPI_COMM_SELF);
	if (rank_in(MPI_COMM_WORLD) == 0)
		MPI_Send(buffer, PIECES, piece, 1, 0, MPI_COMM_WORLD);
	else
		MPI_Recv(buffer, PIECES, piece, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
	return MPI_Finalize();
}
