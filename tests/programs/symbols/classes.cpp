#include "reporter.h"

static volatile int work;

namespace solver
{
template <typename Cell> struct Grid {
	APART void exchange(Cell step)
	{
		CALL(MPI_Send, "method");
		work = step;
	}

	__attribute__((always_inline)) void inlined()
	{
		CALL(MPI_Send, "inlined");
		work = 2;
	}

	APART int finish();
};

template <typename Cell> int Grid<Cell>::finish()
{
	return CALL(MPI_Send, "tail");
}

APART static void local()
{
	CALL(MPI_Send, "static");
	work = 3;
}
} // namespace solver

int main(int argc, char **)
{
	solver::Grid<int> grid;

	grid.exchange(argc);
	grid.inlined();
	grid.finish();
	solver::local();
	return 0;
}
