/* killed MICROSECONDS: kills a recording child, and prints how many regions each thread finished.
 */
#include "common.h"

#include <signal.h>
#include <stdatomic.h>
#include <sys/mman.h>

enum {
	THREADS = 3
};

static atomic_long *finished;

static void *work(void *argument)
{
	long index = (long)argument;
	char name[] = {(char)('0' + index), '\0'};

	for (long done = 1;; done++) {
		pairs(name, 1);
		atomic_store_explicit(&finished[index], done, memory_order_release);
	}
	return NULL;
}

int main(int argc, char **argv)
{
	CHECK(argc == 2);
	finished = mmap(NULL, THREADS * sizeof *finished, PROT_READ | PROT_WRITE,
			MAP_SHARED | MAP_ANONYMOUS, -1, 0);

	pid_t child = fork();

	CHECK(child >= 0);
	if (child == 0) {
		for (long i = 1; i < THREADS; i++)
			start_thread(work, (void *)i);
		work(NULL);
	}
	while (!finished[0])
		usleep(100);
	usleep((useconds_t)number(argv[1]));
	kill(child, SIGKILL);
	waitpid(child, NULL, 0);
	for (int i = 0; i < THREADS; i++)
		printf("%ld\n", finished[i]);
	return 0;
}
