/* Ends the job if MPI gave the program something that it would not give it untraced. */
#pragma once

#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

#define CHECK(condition) check(condition, #condition, __LINE__)

static inline void check(int holds, const char *text, int line)
{
	if (!holds) {
		fprintf(stderr, "line %d: %s does not hold\n", line, text);
		exit(1);
	}
}

static inline int rank_in(MPI_Comm comm)
{
	int rank;

	MPI_Comm_rank(comm, &rank);
	return rank;
}
