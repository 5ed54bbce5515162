/* Every one-sided operation, in each kind of epoch. For 2 ranks; the window's ranks are reversed.
 */
#include "check.h"

static void under_lock(MPI_Win window, int peer, int *got)
{
	int ones[4] = {1, 1, 1, 1};
	MPI_Request request;

	MPI_Win_set_errhandler(window, MPI_ERRORS_RETURN);
	CHECK(MPI_Win_lock(MPI_LOCK_SHARED, 9, 0, window) != MPI_SUCCESS);
	MPI_Win_lock(MPI_LOCK_SHARED, peer, 0, window);
	MPI_Get_accumulate(ones, 2, MPI_INT, got, 2, MPI_INT, peer, 0, 2, MPI_INT, MPI_SUM, window);
	MPI_Win_flush(peer, window);
	MPI_Fetch_and_op(NULL, got, MPI_INT, peer, 0, MPI_NO_OP, window);
	MPI_Compare_and_swap(ones, ones + 1, got + 1, MPI_INT, peer, 7, window);
	MPI_Rget(got + 2, 1, MPI_INT, peer, 5, 1, MPI_INT, window, &request);
	MPI_Wait(&request, MPI_STATUS_IGNORE);
	MPI_Win_unlock(peer, window);
}

int main(int argc, char **argv)
{
	int values[4] = {7, 7, 7, 7}, got[4], *memory;
	MPI_Comm reversed;
	MPI_Group all, other;
	MPI_Win window;

	MPI_Init(&argc, &argv);
	MPI_Comm_split(MPI_COMM_WORLD, 0, -rank_in(MPI_COMM_WORLD), &reversed);

	int peer = 1 - rank_in(reversed);

	MPI_Win_allocate(8 * sizeof(int), sizeof(int), MPI_INFO_NULL, reversed, &memory, &window);
	MPI_Win_fence(0, window);
	MPI_Put(values, 3, MPI_INT, peer, 0, 3, MPI_INT, window);
	MPI_Accumulate(values, 1, MPI_INT, MPI_PROC_NULL, 0, 1, MPI_INT, MPI_SUM, window);
	MPI_Win_fence(MPI_MODE_NOSUCCEED, window);
	CHECK(memory[2] == 7);

	MPI_Comm_group(reversed, &all);
	MPI_Group_incl(all, 1, &peer, &other);
	MPI_Win_post(other, 0, window);
	MPI_Win_start(other, 0, window);
	MPI_Get(got, 4, MPI_INT, peer, 0, 4, MPI_INT, window);
	MPI_Win_complete(window);
	MPI_Win_wait(window);
	MPI_Barrier(reversed);

	under_lock(window, peer, got);
	CHECK(got[0] == 8);
	MPI_Win_free(&window);
	MPI_Finalize();
	return 0;
}
