#include "reporter.h"

volatile int other_work;

APART int other_unit_tail(void)
{
	other_work++;
	return CALL(MPI_Send, "other unit");
}
