#include "reporter.h"

volatile int library_work;

int library_tail(void)
{
	library_work++;
	return CALL(MPI_Send, "library tail");
}

APART static void hidden(void)
{
	CALL(MPI_Send, "library hidden");
	library_work++;
}

void library_plain(void)
{
	CALL(MPI_Send, "library plain");
	hidden();
	library_work++;
}
