/* Uses stub.c, as a program or as a plug-in. */
#include <errno.h>
#include <stdio.h>

int MPI_Init(const int *argc, char ***argv);
int MPI_Comm_size(int comm, int *size);

int main(void)
{
	int size = 0;

	errno = EDOM;
	MPI_Init(NULL, NULL);
	MPI_Comm_size(41, &size);
	printf("size %d, errno %s\n", size, errno == EDOM ? "kept" : "lost");
	return fflush(stdout);
}
