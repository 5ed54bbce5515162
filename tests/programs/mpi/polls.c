/* Polls in vain: COUNT times in every form back to back, then with work in between, and then from
 * three sites in turn. */
#include "check.h"

#include <time.h>

enum {
	COUNT = 20000,
	WORKED = 50,
	WORK_NS = 200000,
	TAG = 5
};

static void work(void)
{
	nanosleep(&(struct timespec){.tv_nsec = WORK_NS}, NULL);
}

#define IN_VAIN(times, between, poll)                                                              \
	for (int i = 0; i < (times); i++) {                                                        \
		poll;                                                                              \
		CHECK(!found);                                                                     \
		between;                                                                           \
	}

int main(int argc, char **argv)
{
	MPI_Comm world = MPI_COMM_WORLD;
	MPI_Request request;
	MPI_Message message;
	MPI_Status status;
	int value = 0, found, index;

	MPI_Init(&argc, &argv);
	MPI_Irecv(&value, 1, MPI_INT, 0, TAG, world, &request);
	IN_VAIN(COUNT, , MPI_Test(&request, &found, &status))
	IN_VAIN(COUNT, , MPI_Testany(1, &request, &index, &found, &status))
	IN_VAIN(COUNT, , MPI_Testall(1, &request, &found, &status))
	IN_VAIN(COUNT, , MPI_Testsome(1, &request, &found, &index, &status))
	IN_VAIN(COUNT, , MPI_Request_get_status(request, &found, &status))
	IN_VAIN(COUNT, , MPI_Improbe(0, TAG + 1, world, &found, &message, &status))
	IN_VAIN(WORKED, work(), MPI_Iprobe(0, TAG + 1, world, &found, &status))
	for (int turn = 0; turn < COUNT; turn++) {
		IN_VAIN(1, , MPI_Testany(1, &request, &index, &found, &status))
		IN_VAIN(2, , MPI_Test(&request, &found, &status))
		IN_VAIN(1, , MPI_Test(&request, &found, MPI_STATUS_IGNORE))
	}
	MPI_Pcontrol(0);
	IN_VAIN(COUNT, , MPI_Test(&request, &found, &status))
	MPI_Pcontrol(1);
	MPI_Send(&index, 1, MPI_INT, 0, TAG, world);

	/* Seen to be done, but never completed. */
	do
		MPI_Request_get_status(request, &found, MPI_STATUS_IGNORE);
	while (!found);
	MPI_Request_free(&request);
	if (argc > 1)
		IN_VAIN(COUNT, if (i == COUNT / 2) abort(),
			MPI_Iprobe(0, TAG + 2, world, &found, &status))
	MPI_Finalize();
	return 0;
}
