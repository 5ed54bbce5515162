/* Completes thousands of requests at once: alike, then with tags and sizes of their own, and then
 * with wildcards, null requests and a cancelled one among them. For 1 rank. */
#include "check.h"

enum {
	COUNT = 5000
};

static MPI_Request requests[2 * COUNT];
static char in[COUNT][4], out[4];

static void exchange(int first_tag, int tags, int wildcards)
{
	for (int i = 0; i < COUNT; i++)
		MPI_Irecv(in[i], 4, MPI_BYTE, 0, wildcards ? MPI_ANY_TAG : first_tag + i / 7 % tags,
			  MPI_COMM_WORLD, &requests[i]);
	if (wildcards)
		MPI_Cancel(&requests[COUNT - 1]);
	for (int i = 0; i < COUNT; i++) {
		requests[COUNT + i] = MPI_REQUEST_NULL;
		if (!wildcards || i < COUNT - 1)
			MPI_Isend(out, tags == 1 ? 4 : i / 50 % 5, MPI_BYTE, 0,
				  first_tag + i / 7 % tags, MPI_COMM_WORLD, &requests[COUNT + i]);
	}
	MPI_Waitall(2 * COUNT, requests, MPI_STATUSES_IGNORE);
}

int main(int argc, char **argv)
{
	MPI_Init(&argc, &argv);
	exchange(0, 1, 0);
	exchange(1000, 500, 0);
	exchange(2000, 500, 1);
	MPI_Finalize();
	return 0;
}
