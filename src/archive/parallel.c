#include "archive/parallel.h"

#include <sched.h>
#include <stdatomic.h>

/* A login node has many cores and many users, and packing is bound by the disk well before this. */
enum {
	MAX_CORES = 64
};

struct batch {
	weft_task *task;
	void *context;
	uint32_t count;
	atomic_uint next;
	GError *_Atomic error;
};

uint32_t weft_core_count(void)
{
	cpu_set_t allowed;

	if (sched_getaffinity(0, sizeof allowed, &allowed) != 0)
		return MAX_CORES; /* more than the set can hold */
	return (uint32_t)MIN(CPU_COUNT(&allowed), MAX_CORES);
}

static void *work(void *argument)
{
	struct batch *batch = argument;

	for (uint32_t index; !batch->error && (index = batch->next++) < batch->count;) {
		GError *error = NULL, *none = NULL;

		if (!batch->task(batch->context, index, &error) &&
		    !atomic_compare_exchange_strong(&batch->error, &none, error))
			g_error_free(error);
	}
	return NULL;
}

bool weft_parallel_for(uint32_t count, weft_task *task, void *context, GError **error)
{
	struct batch batch = {.task = task, .context = context, .count = count};
	GThread *threads[MAX_CORES];
	uint32_t wanted = MIN(count, weft_core_count()), started = 0;

	/* Under a limit on threads, those that did start share the work. */
	while (started + 1 < wanted &&
	       (threads[started] = g_thread_try_new("weft", work, &batch, NULL)))
		started++;
	work(&batch);
	while (started > 0)
		g_thread_join(threads[--started]);
	if (batch.error)
		g_propagate_error(error, batch.error);
	return !batch.error;
}
