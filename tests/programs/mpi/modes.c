/* Every way to send and receive. A message with tag t has t ints, and goes from rank 0 to rank 1;
 * those of the exchanges also go back. */
#include "check.h"

#define WORLD MPI_COMM_WORLD
#define TO_1(tag) data, tag, MPI_INT, 1, tag, WORLD

#ifndef EXCHANGE_TAG
#define EXCHANGE_TAG 18
#endif

enum {
	MODES = 12,
	ROOM = 64
};

static int data[ROOM];
static int received[MODES][ROOM];

static void send_modes(void)
{
	static char attached[4096];
	MPI_Request requests[8];

	MPI_Buffer_attach(attached, sizeof(attached));
	MPI_Barrier(WORLD);
	MPI_Send(TO_1(1));
	MPI_Bsend(TO_1(2));
	MPI_Ssend(TO_1(3));
	MPI_Rsend(TO_1(4));
	MPI_Isend(TO_1(5), &requests[0]);
	MPI_Ibsend(TO_1(6), &requests[1]);
	MPI_Issend(TO_1(7), &requests[2]);
	MPI_Irsend(TO_1(8), &requests[3]);
	MPI_Send_init(TO_1(9), &requests[4]);
	MPI_Bsend_init(TO_1(10), &requests[5]);
	MPI_Ssend_init(TO_1(11), &requests[6]);
	MPI_Rsend_init(TO_1(12), &requests[7]);
	MPI_Startall(4, &requests[4]);
	MPI_Waitall(8, requests, MPI_STATUSES_IGNORE);
	for (int i = 4; i < 8; i++)
		MPI_Request_free(&requests[i]);
	MPI_Isend(TO_1(13), &requests[0]);
	MPI_Request_free(&requests[0]);
	MPI_Send(TO_1(14));
}

static void receive_modes(void)
{
	MPI_Request requests[MODES];
	MPI_Message first;
	MPI_Message second;
	int found = 0;

	for (int i = 0; i < MODES; i++)
		MPI_Irecv(received[i], ROOM, MPI_INT, 0, i + 1, WORLD, &requests[i]);
	MPI_Barrier(WORLD);
	MPI_Waitall(MODES, requests, MPI_STATUSES_IGNORE);

	MPI_Probe(0, 13, WORLD, MPI_STATUS_IGNORE);
	MPI_Improbe(0, 99, WORLD, &found, &first, MPI_STATUS_IGNORE);
	MPI_Mprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &first, MPI_STATUS_IGNORE);
	while (!found)
		MPI_Improbe(0, MPI_ANY_TAG, WORLD, &found, &second, MPI_STATUS_IGNORE);
	MPI_Imrecv(data, ROOM, MPI_INT, &second, requests);
	MPI_Wait(requests, MPI_STATUS_IGNORE);
	MPI_Mrecv(data, ROOM, MPI_INT, &first, MPI_STATUS_IGNORE);
	MPI_Mprobe(MPI_PROC_NULL, 0, WORLD, &first, MPI_STATUS_IGNORE);
	MPI_Mrecv(data, ROOM, MPI_INT, &first, MPI_STATUS_IGNORE);
}

#if MPI_VERSION >= 4
static void newer_modes(int rank)
{
	MPI_Request request;
	int peer = 1 - rank;

	MPI_Isendrecv(data, 17, MPI_INT, peer, 17, received, ROOM, MPI_INT, peer, 17, WORLD,
		      &request);
	MPI_Wait(&request, MPI_STATUS_IGNORE);
	MPI_Isendrecv_replace(data, 18, MPI_INT, peer, 18, peer, EXCHANGE_TAG, WORLD, &request);
	MPI_Wait(&request, MPI_STATUS_IGNORE);
	if (rank == 0) {
		MPI_Send_c(TO_1(19));
		MPI_Psend_init(data, 4, 5, MPI_INT, 1, 20, WORLD, MPI_INFO_NULL, &request);
	} else {
		MPI_Recv_c(data, ROOM, MPI_INT, 0, 19, WORLD, MPI_STATUS_IGNORE);
		MPI_Precv_init(data, 2, 10, MPI_INT, 0, 20, WORLD, MPI_INFO_NULL, &request);
	}
	for (int round = 0; round < 2; round++) {
		MPI_Start(&request);
		if (rank == 0)
			MPI_Pready_range(0, 3, request);
		MPI_Wait(&request, MPI_STATUS_IGNORE);
	}
	MPI_Request_free(&request);
}
#endif

int main(int argc, char **argv)
{
	MPI_Init(&argc, &argv);

	int rank = rank_in(WORLD);

	if (rank == 0)
		send_modes();
	else
		receive_modes();
	MPI_Barrier(WORLD);
	MPI_Sendrecv(data, 15, MPI_INT, 1 - rank, 15, received, ROOM, MPI_INT, MPI_ANY_SOURCE,
		     MPI_ANY_TAG, WORLD, MPI_STATUS_IGNORE);
	MPI_Sendrecv_replace(data, 16, MPI_INT, 1 - rank, 16, 1 - rank, 16, WORLD,
			     MPI_STATUS_IGNORE);
#if MPI_VERSION >= 4
	newer_modes(rank);
#endif
	return MPI_Finalize();
}
