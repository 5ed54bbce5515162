/* Times the programs that take a count of rounds as their argument. */
#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

struct stopwatch {
	long rounds;
	double start_ns;
};

static inline double now_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1e9 + now.tv_nsec;
}

static inline struct stopwatch stopwatch_start(int argc, char **argv)
{
	return (struct stopwatch){argc > 1 ? strtol(argv[1], NULL, 10) : 1000000, now_ns()};
}

static inline void stopwatch_print(const struct stopwatch *watch, int per_round, const char *what)
{
	printf("%.3f ns per %s\n", (now_ns() - watch->start_ns) / watch->rounds / per_round, what);
}
