/* A program that changes what the recorder might have relied on, and checks that it is unharmed. */
#include "common.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sys/resource.h>
#include <sys/stat.h>

enum {
	DESCRIPTORS = 1010,
	MANY = 4 * PAIRS_PER_BUFFER,
	LONGER_THAN_A_RETRY = 100000,
};

void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);

static _Thread_local volatile long allocations;

void *malloc(size_t size)
{
	allocations++;
	return __libc_malloc(size);
}

void *calloc(size_t nmemb, size_t size)
{
	allocations++;
	return __libc_calloc(nmemb, size);
}

static void quiet_pairs(const char *name, long count)
{
	long before = allocations;

	errno = EDOM;
	pairs(name, count);
	CHECK(errno == EDOM);
	CHECK(allocations == before);
}

static void *work(void *name)
{
	quiet_pairs(name, MANY);
	return NULL;
}

static void work_on_two_threads(char *name)
{
	work(name);
	pthread_join(start_thread(work, name), NULL);
}

static void descriptors(void)
{
	int lowest = dup(0);
	struct stat status;

	close(lowest);
	work("first");
	CHECK(dup(0) == lowest);
	for (int i = 3; i < 2 * DESCRIPTORS; i++)
		close(i);

	int own = open("own", O_RDWR | O_CREAT, 0600);

	CHECK(chdir("/") == 0);
	work("closed");
	for (int i = own + 1; i < DESCRIPTORS; i++)
		CHECK(dup2(own, i) == i);
	work_on_two_threads("reused");
	CHECK(fstat(own, &status) == 0 && status.st_size == 0);
	for (int i = own; i < DESCRIPTORS; i++)
		CHECK(close(i) == 0);
}

static void limit_file_size(rlim_t size)
{
	struct rlimit limit;

	getrlimit(RLIMIT_FSIZE, &limit);
	limit.rlim_cur = size < limit.rlim_max ? size : limit.rlim_max;
	CHECK(setrlimit(RLIMIT_FSIZE, &limit) == 0);
}

static void size_limit(void)
{
	work("before");
	limit_file_size(100000);
	work_on_two_threads("during");
	limit_file_size(RLIM_INFINITY);
	usleep(LONGER_THAN_A_RETRY);
	work_on_two_threads("after");
}

static void *work_briefly(void *name)
{
	quiet_pairs(name, 1);
	return NULL;
}

static void threads_without_room(int count)
{
	quiet_pairs("before", 1);
	limit_file_size(1000);
	for (int i = 0; i < count; i++)
		pthread_join(start_thread(work_briefly, "during"), NULL);
	limit_file_size(RLIM_INFINITY);
}

static void few_threads_without_room(void)
{
	threads_without_room(10);
}

static void many_threads_without_room(void)
{
	threads_without_room(1000);
}

/* Not even the complaint may be written. */
static void no_size_at_all(void)
{
	limit_file_size(0);
	work_on_two_threads("during");
}

static void broken_standard_error(void)
{
	CHECK(close(STDERR_FILENO) == 0 && open("own", O_RDWR | O_CREAT, 0600) == STDERR_FILENO);
	size_limit();
	CHECK(lseek(STDERR_FILENO, 0, SEEK_END) == 0);
}

static void full_disk(void)
{
	static const char block[4096];
	int filler = open("disk/filler", O_WRONLY | O_CREAT, 0600);

	work("before");
	while (write(filler, block, sizeof block) > 0)
		continue;
	CHECK(errno == ENOSPC);
	work_on_two_threads("during");
	CHECK(ftruncate(filler, 0) == 0);
	usleep(LONGER_THAN_A_RETRY);
	work_on_two_threads("after");
}

static void *work_while_cancelled(void *name)
{
	pthread_cancel(pthread_self());
	work(name);
	pthread_testcancel();
	return NULL;
}

static void *work_on_used_stack(void *name)
{
	volatile char used[PTHREAD_STACK_MIN / 4];

	used[0] = 0;
	work(name);
	return used[0] ? name : NULL;
}

static void cancellation(void)
{
	void *result;

	pthread_join(start_thread(work_while_cancelled, "cancelled"), &result);
	CHECK(result == PTHREAD_CANCELED);
}

static void tiny_stack(void)
{
	pthread_attr_t attributes;
	pthread_t thread;

	pthread_attr_init(&attributes);
	CHECK(pthread_attr_setstacksize(&attributes, PTHREAD_STACK_MIN) == 0);
	CHECK(pthread_create(&thread, &attributes, work_on_used_stack, "tiny") == 0);
	pthread_join(thread, NULL);
}

int main(int argc, char **argv)
{
	CHECK(argc == 2);
	return run_scenario((struct scenario[]){{"descriptors", descriptors},
						{"size_limit", size_limit},
						{"no_size_at_all", no_size_at_all},
						{"broken_standard_error", broken_standard_error},
						{"few_threads", few_threads_without_room},
						{"many_threads", many_threads_without_room},
						{"full_disk", full_disk},
						{"cancellation", cancellation},
						{"tiny_stack", tiny_stack},
						{0}},
			    argv);
}
