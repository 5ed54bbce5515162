/* Records events of every type with LiTL itself. Usage: FILE THREADS ROUNDS BUFFER [paused] */
#include <litl_write.h>
#include <pthread.h>
#include <stdlib.h>

static litl_write_trace_t *trace;
static long rounds;

static void *record(void *barrier)
{
	for (long i = 0; i < rounds; i++) {
		litl_data_t text[] = "caf\xc3\xa9, \"x\"", bytes[] = {0xff, 0, 7};
		litl_t *event;

		litl_write_probe_reg_0(trace, 0x100);
		litl_write_probe_reg_10(trace, 0xffffffff, UINT64_MAX - i, 2, 3, 4, 5, 6, 7, 8, 9,
					10);
		litl_write_probe_raw(trace, 0x102, sizeof text - 1, text);
		litl_write_probe_raw(trace, 0x103, sizeof bytes, bytes);
		litl_write_probe_pack_3(trace, 0x104, (int)i, 0.5, (char)'z', event);
		(void)event;
	}
	/* A thread that has ended would pass its id on. */
	if (barrier)
		pthread_barrier_wait(barrier);
	return NULL;
}

int main(int argc, char **argv)
{
	long count = strtol(argv[2], NULL, 10);
	pthread_t *threads = calloc(count, sizeof *threads);
	pthread_barrier_t barrier;

	rounds = strtol(argv[3], NULL, 10);
	trace = litl_write_init_trace(strtol(argv[4], NULL, 10));
	litl_write_set_filename(trace, argv[1]);
	litl_write_buffer_flush_on(trace);
	/* Threads that come after the first flush go into further tables. */
	record(NULL);
	pthread_barrier_init(&barrier, NULL, count);
	for (long i = 1; i < count; i++)
		pthread_create(&threads[i], NULL, record, &barrier);
	pthread_barrier_wait(&barrier);
	for (long i = 1; i < count; i++)
		pthread_join(threads[i], NULL);
	if (argc > 5)
		litl_write_pause_recording(trace);
	litl_write_finalize_trace(trace);
	free(threads);
	return 0;
}
