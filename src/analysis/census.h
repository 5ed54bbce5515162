/* Figures for a whole trace that follow from its definitions, without reading a record. */
#pragma once

#include "archive/archive.h"

struct weft_census {
	int64_t hosts;
	int64_t jobs; /* MPI worlds */
	int64_t processes;
	int64_t ranks;     /* the processes that have one */
	int64_t locations; /* those that can hold events: in a recorded run, the threads */
	double track_ns;   /* the lives of the locations that have a track */
	double mpi_ns;     /* the part of it in which an MPI call was the innermost span */
};

struct weft_census weft_census_take(const struct weft_archive *archive);
