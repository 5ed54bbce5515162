#include "runtime.h"

#include <stdint.h>

enum {
	SLOTS = 4096,
	BUFFER_INTS = 1 << 16,
	BSEND_BYTES = 1 << 26
};

struct slot slots[SLOTS];
MPI_Comm comms[SLOTS];
MPI_Datatype types[4];
MPI_Group group;
MPI_Status status;
int flag;

static FILE *truth;
static const char *latest_function;
static long recorded_calls;
static bool paused;

void count_call(const char *function)
{
	latest_function = function;
	recorded_calls += !paused;
}

/* Both the pausing and the resuming call are recorded. */
void toggle_pause(void)
{
	bool was_paused = paused;

	paused = false;
	CALL(MPI_Pcontrol, was_paused);
	paused = !was_paused;
}

/* These hold 1, 2, 3 and 6 ints, and all begin with their buffer's first. */
static void make_types(void)
{
	types[0] = MPI_INT;
	CALL(MPI_Type_vector, 2, 1, 3, MPI_INT, &types[1]);
	CALL(MPI_Type_indexed, 2, (int[]){1, 2}, (int[]){0, 2}, MPI_INT, &types[2]);
	CALL(MPI_Type_contiguous, 3, types[1], &types[3]);
	for (int i = 1; i < 4; i++)
		CALL(MPI_Type_commit, &types[i]);
}

int begin_program(void)
{
	static char bsend_space[BSEND_BYTES];
	char name[32];
	int rank;

	CALL(MPI_Init, NULL, NULL);
	CALL(MPI_Comm_rank, MPI_COMM_WORLD, &rank);
	CALL(MPI_Buffer_attach, bsend_space, BSEND_BYTES);
	make_types();
	comms[0] = MPI_COMM_WORLD;
	for (int i = 0; i < SLOTS; i++)
		slots[i].request = MPI_REQUEST_NULL;
	snprintf(name, sizeof name, "truth.%d", rank);
	truth = fopen(name, "w");
	CHECK(truth != NULL);
	return rank;
}

int end_program(void)
{
	if (paused)
		toggle_pause();
	for (int i = 1; i < 4; i++)
		CALL(MPI_Type_free, &types[i]);
	CALL(MPI_Finalize);
	fprintf(truth, "calls %ld\n", recorded_calls);
	return fclose(truth);
}

void prepare(int slot, int operation, int payload)
{
	if (!slots[slot].data)
		slots[slot].data = calloc(BUFFER_INTS, sizeof(int));
	CHECK(slots[slot].data != NULL);
	slots[slot].operation = operation;
	slots[slot].data[0] = payload;
}

/* Calls count from 1, and 0 stands for any that is not recorded. */
static void log_call(const char *step, int slot)
{
	fprintf(truth, "%s %d %ld %s\n", step, slots[slot].operation, paused ? 0 : recorded_calls,
		latest_function);
}

void posted(int slot)
{
	log_call("post", slot);
}

static void log_shared_handle(const struct slot *slot)
{
	fprintf(truth, "shared %d %jd\n", slot->operation, (intmax_t)(intptr_t)slot->request);
}

/* MPI may give one and the same handle to all operations that were over at once. */
void opened(int slot)
{
	for (int other = 0; other < SLOTS; other++) {
		if (slots[other].open && slots[other].request == slots[slot].request) {
			log_shared_handle(&slots[other]);
			log_shared_handle(&slots[slot]);
		}
	}
	slots[slot].open = true;
}

void completed(int slot)
{
	log_call("done", slot);
	fprintf(truth, "payload %d %d\n", slots[slot].operation, slots[slot].data[0]);
	slots[slot].open = false;
}

void free_request(int slot)
{
	CALL(MPI_Request_free, &slots[slot].request);
	slots[slot].open = false;
}

static int list_all(int count, int *indices)
{
	for (int i = 0; i < count; i++)
		indices[i] = i;
	return count;
}

/* Makes one call. Returns how many requests it completed, and their `indices`. */
static int call_form(enum form form, bool ignore_statuses, int count, MPI_Request *requests,
		     int *indices)
{
	static MPI_Status statuses[SLOTS];
	MPI_Status *one = ignore_statuses ? MPI_STATUS_IGNORE : statuses;
	MPI_Status *many = ignore_statuses ? MPI_STATUSES_IGNORE : statuses;
	int done = 0;

	switch (form) {
	case WAIT:
		CALL(MPI_Wait, requests, one);
		return list_all(1, indices);
	case TEST:
		CALL(MPI_Test, requests, &done, one);
		return list_all(done, indices);
	case WAITANY:
		CALL(MPI_Waitany, count, requests, indices, one);
		return indices[0] != MPI_UNDEFINED;
	case TESTANY:
		CALL(MPI_Testany, count, requests, indices, &done, one);
		return done && indices[0] != MPI_UNDEFINED;
	case WAITSOME:
		CALL(MPI_Waitsome, count, requests, &done, indices, many);
		break;
	case TESTSOME:
		CALL(MPI_Testsome, count, requests, &done, indices, many);
		break;
	case WAITALL:
		CALL(MPI_Waitall, count, requests, many);
		return list_all(count, indices);
	case TESTALL:
		CALL(MPI_Testall, count, requests, &done, many);
		return list_all(done ? count : 0, indices);
	}
	return done == MPI_UNDEFINED ? 0 : done;
}

static bool any_open(int count, const int *chosen)
{
	for (int i = 0; i < count; i++)
		if (slots[chosen[i]].open)
			return true;
	return false;
}

void complete(enum form form, bool ignore_statuses, int count, const int *chosen)
{
	static MPI_Request requests[SLOTS];
	static int indices[SLOTS];

	for (int i = 0; i < count; i++)
		requests[i] = slots[chosen[i]].request;
	do {
		int done = call_form(form, ignore_statuses, count, requests, indices);

		for (int i = 0; i < done; i++) {
			int slot = chosen[indices[i]];

			slots[slot].request = requests[indices[i]];
			if (slots[slot].open)
				completed(slot);
		}
		if (!done)
			sched_yield();
	} while (any_open(count, chosen));
}

void choose_group(MPI_Comm comm, int count, const int *ranks)
{
	MPI_Group all;

	CALL(MPI_Comm_group, comm, &all);
	CALL(MPI_Group_incl, all, count, ranks, &group);
	CALL(MPI_Group_free, &all);
}
