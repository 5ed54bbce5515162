/* Another PMPI tool: it counts sends, and reports what MPI_Pcontrol gave it. */
#include <mpi.h>
#include <stdarg.h>
#include <stdio.h>

static int sends;

int MPI_Send(const void *buffer, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm)
{
	sends++;
	return PMPI_Send(buffer, count, type, to, tag, comm);
}

int MPI_Pcontrol(int level, ...)
{
	va_list rest;

	va_start(rest, level);

	const char *name = va_arg(rest, const char *);

	printf("tool: level %d, %s, %g\n", level, name, va_arg(rest, double));
	va_end(rest);
	return MPI_SUCCESS;
}

int MPI_Finalize(void)
{
	printf("tool: %d sends\n", sends);
	return PMPI_Finalize();
}
