/* What the recorder's test programs share. */
#pragma once

#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif

#include <weft/weft.h>

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define CHECK(condition) check(condition, #condition, __LINE__)

enum {
	PAIRS_PER_BUFFER = 32768
};

static inline void check(int holds, const char *text, int line)
{
	if (!holds) {
		dprintf(STDOUT_FILENO, "line %d: %s does not hold\n", line, text);
		_exit(99);
	}
}

static inline long number(const char *text)
{
	return strtol(text, NULL, 10);
}

static inline void pairs(const char *name, long count)
{
	weft_region_t region = weft_region(name);

	for (long i = 0; i < count; i++) {
		weft_enter(region);
		weft_leave(region);
	}
}

static inline pthread_t start_thread(void *(*body)(void *), void *argument)
{
	pthread_t thread;

	CHECK(pthread_create(&thread, NULL, body, argument) == 0);
	return thread;
}

static inline void await_success(pid_t child)
{
	int status = -1;

	CHECK(child > 0 && waitpid(child, &status, 0) == child);
	CHECK(status == 0);
}

struct scenario {
	const char *name;
	void (*run)(void);
};

/* Runs the scenario that the first argument names. The list ends with a NULL name. */
static inline int run_scenario(const struct scenario *scenarios, char **argv)
{
	for (; scenarios->name; scenarios++) {
		if (strcmp(scenarios->name, argv[1]) == 0) {
			scenarios->run();
			return 0;
		}
	}
	return 2;
}
