/* Rank 0 sends t bytes with tag t, for t = 1, 2, ... Rank 1 receives them through wildcards and
 * every form of Wait and Test, with statuses and without, in small and large batches. */
#include "check.h"

enum form {
	WAIT,
	TEST,
	WAITANY,
	TESTANY,
	WAITSOME,
	TESTSOME,
	WAITALL,
	TESTALL,
	FORMS
};

enum {
	MOST = 40,
	LONGEST = 1000
};

static char buffers[MOST][LONGEST];

/* Returns how many requests it completed. */
static int complete(enum form form, int count, int left, MPI_Request *requests,
		    MPI_Status *statuses)
{
	MPI_Status *status = statuses == MPI_STATUSES_IGNORE ? MPI_STATUS_IGNORE : statuses;
	int indices[MOST + 1];
	int done = 1;

	switch (form) {
	case WAIT:
		MPI_Wait(&requests[left], status);
		return 1;
	case TEST:
		MPI_Test(&requests[left], &done, status);
		return done;
	case WAITANY:
		MPI_Waitany(count, requests, indices, status);
		return 1;
	case TESTANY:
		MPI_Testany(count, requests, indices, &done, status);
		return done;
	case WAITSOME:
		MPI_Waitsome(count, requests, &done, indices, statuses);
		return done;
	case TESTSOME:
		MPI_Testsome(count, requests, &done, indices, statuses);
		return done;
	case WAITALL:
		MPI_Waitall(count, requests, statuses);
		return left;
	default:
		MPI_Testall(count, requests, &done, statuses);
		return done ? left : 0;
	}
}

static void exchange(enum form form, int count, MPI_Status *statuses)
{
	static int tag;
	MPI_Request requests[MOST + 1] = {MPI_REQUEST_NULL};

	for (int i = 0; i < count; i++) {
		tag++;
		if (rank_in(MPI_COMM_WORLD) == 0)
			MPI_Isend(buffers[i], tag, MPI_BYTE, 1, tag, MPI_COMM_WORLD,
				  &requests[i + 1]);
		else
			MPI_Irecv(buffers[i], LONGEST, MPI_BYTE, MPI_ANY_SOURCE, MPI_ANY_TAG,
				  MPI_COMM_WORLD, &requests[i + 1]);
	}
	for (int left = count; left;)
		left -= complete(form, count + 1, left, requests, statuses);
	for (int i = 0; i <= count; i++)
		CHECK(requests[i] == MPI_REQUEST_NULL);
	complete(form, count + 1, 0, requests, statuses);
}

int main(int argc, char **argv)
{
	MPI_Status statuses[MOST + 1];

	MPI_Init(&argc, &argv);
	for (enum form form = 0; form < FORMS; form++) {
		exchange(form, 3, statuses);
		exchange(form, 3, MPI_STATUSES_IGNORE);
		exchange(form, MOST, statuses);
		exchange(form, MOST, MPI_STATUSES_IGNORE);
	}
	return MPI_Finalize();
}
