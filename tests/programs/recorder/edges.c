/* Events at the very start and end of a process, and at the end of threads. */
#include "common.h"

#include <limits.h>

enum {
	THREADS = 200
};

static pthread_key_t key;

static void before_libraries(void)
{
	pairs("preinit", 1);
}

__attribute__((section(".preinit_array"),
	       used)) static void (*const preinit)(void) = before_libraries;

static void destroy(void *value)
{
	long round = (long)value;

	if (round == PTHREAD_DESTRUCTOR_ITERATIONS)
		pairs("last round", 1);
	else
		pthread_setspecific(key, (void *)(round + 1));
}

static void *work(void *records)
{
	if (records)
		pairs("work", 1);
	pthread_setspecific(key, (void *)1);
	return NULL;
}

static void at_exit(void)
{
	pairs("atexit", 1);
}

/* A stream is flushed after every destructor has run. */
static ssize_t write_last(void *cookie, const char *data, size_t size)
{
	(void)cookie, (void)data;
	pairs("after destructors", 3);
	return (ssize_t)size;
}

int main(void)
{
	pthread_key_create(&key, destroy);
	atexit(at_exit);
	fputc('x', fopencookie(NULL, "w", (cookie_io_functions_t){.write = write_last}));
	for (long i = 0; i < THREADS; i++)
		pthread_join(start_thread(work, (void *)(i % 2)), NULL);
	return 0;
}
