/* Each kind of callback makes one MPI call that nothing else in this program makes. */
#include "check.h"

#include <setjmp.h>

enum {
	BATCH = 50
};

static jmp_buf escape;
static int answer;

static void handle_error(MPI_Comm *comm, int *error, ...)
{
	(void)comm;
	MPI_Error_class(*error, &answer);
}

static void jump_out(MPI_Comm *comm, int *error, ...)
{
	(void)comm;
	(void)error;
	longjmp(escape, 1);
}

static int copy(MPI_Comm comm, int key, void *state, void *value, void *copied, int *flag)
{
	(void)key;
	CHECK(state == &answer);
	*(void **)copied = value;
	*flag = 1;
	return MPI_Comm_size(comm, &answer);
}

static int delete (MPI_Comm comm, int key, void *value, void *state)
{
	(void)key;
	CHECK(value == &escape && state == &answer);
	return MPI_Comm_test_inter(comm, &answer);
}

static void add(void *in, void *out, int *count, MPI_Datatype *type)
{
	CHECK(*count == 1);
	*(int *)out += *(int *)in;
	MPI_Type_size(*type, &answer);
}

static void post_batch(MPI_Request *requests, int tag)
{
	for (int i = 0; i < BATCH; i += 2) {
		MPI_Irecv(NULL, 0, MPI_INT, 0, MPI_ANY_TAG, MPI_COMM_SELF, &requests[i]);
		MPI_Isend(NULL, 0, MPI_INT, 0, tag, MPI_COMM_SELF, &requests[i + 1]);
	}
}

static int query(void *state, MPI_Status *status)
{
	(void)state;
	status->MPI_SOURCE = status->MPI_TAG = MPI_UNDEFINED;
	return MPI_Status_set_cancelled(status, 0);
}

/* Completes a large batch inside the completion of another. */
static int release(void *requests)
{
	return MPI_Waitall(BATCH, requests, MPI_STATUSES_IGNORE);
}

static int cancel(void *state, int complete)
{
	(void)state;
	(void)complete;
	return MPI_SUCCESS;
}

static void generalised_request(void)
{
	MPI_Request outer[BATCH + 1];
	MPI_Request inner[BATCH];

	post_batch(inner, 2);
	post_batch(outer, 1);
	MPI_Grequest_start(query, release, cancel, inner, &outer[BATCH]);
	MPI_Grequest_complete(outer[BATCH]);
	MPI_Waitall(BATCH + 1, outer, MPI_STATUSES_IGNORE);
}

__attribute__((noinline)) static void call_from_deeper_down(void)
{
	volatile char padding[4096];

	padding[0] = 0;
	MPI_Query_thread(&answer);
	answer = padding[0] != 0;
}

static void escapes(void)
{
	MPI_Errhandler handler;

	MPI_Comm_create_errhandler(jump_out, &handler);
	MPI_Comm_set_errhandler(MPI_COMM_SELF, handler);
	if (!setjmp(escape))
		MPI_Ssend(NULL, 0, MPI_INT, 7, 0, MPI_COMM_SELF);
	MPI_Is_thread_main(&answer);
	if (!setjmp(escape))
		MPI_Ssend(NULL, 0, MPI_INT, 7, 0, MPI_COMM_SELF);
	call_from_deeper_down();
}

int main(int argc, char **argv)
{
	MPI_Errhandler handler;
	MPI_Comm comm;
	MPI_Op op;
	int key;
	int sum = 2;

	MPI_Init(&argc, &argv);
	MPI_Comm_create_errhandler(handle_error, &handler);
	MPI_Comm_set_errhandler(MPI_COMM_WORLD, handler);
	MPI_Send(NULL, 0, MPI_INT, 7, 0, MPI_COMM_WORLD);

	MPI_Comm_create_keyval(copy, delete, &key, &answer);
	MPI_Comm_set_attr(MPI_COMM_SELF, key, &escape);
	MPI_Comm_dup(MPI_COMM_SELF, &comm);
	MPI_Comm_free(&comm);

	MPI_Op_create(add, 1, &op);
	MPI_Reduce_local(&(int){3}, &sum, 1, MPI_INT, op);
	CHECK(sum == 5);

	generalised_request();
	escapes();
	return MPI_Finalize();
}
