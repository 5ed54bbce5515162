/* threads WAVES THREADS PAIRS: prints the peak memory in KiB. */
#include "common.h"

static long pair_count;
static pthread_barrier_t all_recorded;

static void *work(void *unused)
{
	pairs("work", pair_count);
	pthread_barrier_wait(&all_recorded);
	return unused;
}

static void print_peak_memory(void)
{
	FILE *status = fopen("/proc/self/status", "r");
	char line[256];

	while (fgets(line, sizeof line, status))
		if (strncmp(line, "VmHWM:", 6) == 0)
			printf("%ld\n", number(line + 6));
	fclose(status);
}

int main(int argc, char **argv)
{
	CHECK(argc == 4);

	long count = number(argv[2]);
	pthread_t threads[count];

	pair_count = number(argv[3]);
	pthread_barrier_init(&all_recorded, NULL, (unsigned)count);
	for (long wave = number(argv[1]); wave > 0; wave--) {
		for (long i = 0; i < count; i++)
			threads[i] = start_thread(work, NULL);
		for (long i = 0; i < count; i++)
			pthread_join(threads[i], NULL);
	}
	print_peak_memory();
	return 0;
}
