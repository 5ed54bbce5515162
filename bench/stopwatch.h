/* What the programs that time one event have in common. Each takes a count of event pairs. */
#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

struct stopwatch {
	long pairs;
	struct timespec start;
};

static inline struct stopwatch stopwatch_start(int argc, char **argv)
{
	struct stopwatch watch = {.pairs = argc > 1 ? strtol(argv[1], NULL, 10) : 1};

	clock_gettime(CLOCK_MONOTONIC, &watch.start);
	return watch;
}

static inline void stopwatch_print(const struct stopwatch *watch)
{
	struct timespec end;

	clock_gettime(CLOCK_MONOTONIC, &end);
	double ns = (end.tv_sec - watch->start.tv_sec) * 1e9 + (end.tv_nsec - watch->start.tv_nsec);

	printf("%.3f ns per event\n", ns / watch->pairs / 2);
}
