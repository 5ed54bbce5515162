/* The cost of LiTL's smallest event, with full buffers flushed to disk. Reads the trace back. */
#include <litl_read.h>
#include <litl_write.h>

#include "../stopwatch.h"

enum {
	BUFFER_BYTES = 512 * 1024,
	ENTER = 0x100,
	LEAVE
};

static long count_events(const char *path)
{
	litl_read_trace_t *trace = litl_read_open_trace(path);
	long events = 0;

	litl_read_init_processes(trace);
	for (litl_read_event_t *event; (event = litl_read_next_event(trace));)
		events += LITL_READ_GET_CODE(event) == ENTER || LITL_READ_GET_CODE(event) == LEAVE;
	litl_read_finalize_trace(trace);
	return events;
}

int main(int argc, char **argv)
{
	char path[] = "./events.litl"; /* LiTL crashes on a name without a slash */
	litl_write_trace_t *trace = litl_write_init_trace(BUFFER_BYTES);

	litl_write_set_filename(trace, path);
	litl_write_buffer_flush_on(trace);

	struct stopwatch watch = stopwatch_start(argc, argv);

	for (long i = 0; i < watch.rounds; i++) {
		litl_write_probe_reg_0(trace, ENTER);
		litl_write_probe_reg_0(trace, LEAVE);
	}
	stopwatch_print(&watch, 2, "event");
	litl_write_finalize_trace(trace);
	printf("%ld events read\n", count_events(path));
	return 0;
}
