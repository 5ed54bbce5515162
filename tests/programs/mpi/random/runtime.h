/* What the generated programs stand on. Each rank writes what really happened to truth.RANK. */
#pragma once

#include "../check.h"

#include <sched.h>
#include <stdbool.h>

/* Every MPI call goes through this, so that a call's number finds its span in the trace. */
#define CALL(function, ...) (count_call(#function), CHECK(function(__VA_ARGS__) == MPI_SUCCESS))

/* Repeats a call until it has set `flag`. */
#define POLL(...)                                                                                  \
	for (flag = 0; CALL(__VA_ARGS__), !flag;)                                                  \
	sched_yield()

enum form {
	WAIT,
	TEST,
	WAITANY,
	TESTANY,
	WAITSOME,
	TESTSOME,
	WAITALL,
	TESTALL
};

/* A buffer and its request. A persistent request carries one operation after another. */
struct slot {
	MPI_Request request;
	MPI_Message message;
	int *data;
	int operation;
	bool open;
};

extern struct slot slots[];
extern MPI_Comm comms[];
extern MPI_Datatype types[];
extern MPI_Group group;
extern MPI_Status status;
extern int flag;

/* Returns the world rank. */
int begin_program(void);
int end_program(void);
void count_call(const char *function);
void toggle_pause(void);

/* Gives a slot its next operation, and the first int of its buffer. */
void prepare(int slot, int operation, int payload);

/* Each says what the latest call did to the slot's operation. */
void posted(int slot);
void opened(int slot);
void completed(int slot);

void free_request(int slot);

/* Calls one Wait or Test function until none of these slots is open. Some may be idle. */
void complete(enum form form, bool ignore_statuses, int count, const int *chosen);

/* Sets `group` to these ranks of a communicator. */
void choose_group(MPI_Comm comm, int count, const int *ranks);
