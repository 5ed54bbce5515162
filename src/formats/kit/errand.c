#include "formats/kit/errand.h"

#include "archive/parallel.h"

enum {
	MOST_RUNNERS = 4, /* one caller cannot keep more busy */
	PATIENCE_US = 200 * 1000,
};

static GMutex lock;
static GCond queued, finished;
static GQueue queue = G_QUEUE_INIT;
static uint32_t runners;

/* Called with the lock held. */
static void run(struct weft_errand *errand)
{
	g_queue_unlink(&queue, &errand->link);
	errand->is_queued = false;
	g_mutex_unlock(&lock);
	errand->work(errand->context);
	g_mutex_lock(&lock);
	errand->is_pending = false;
	g_cond_broadcast(&finished);
}

/* Ends when there is no more work, so as to leave no thread in a program that uses the library. */
static void *serve(void *unused)
{
	g_mutex_lock(&lock);
	do {
		while (queue.head)
			run(queue.head->data);
	} while (g_cond_wait_until(&queued, &lock, g_get_monotonic_time() + PATIENCE_US) ||
		 queue.head);
	runners--;
	g_mutex_unlock(&lock);
	return unused;
}

void weft_errand_start(struct weft_errand *errand, weft_errand_work *work, void *context)
{
	uint32_t cores = weft_core_count(), wanted = MIN(cores - 1, MOST_RUNNERS);

	*errand = (struct weft_errand){work, context, {.data = errand}, true, true};
	g_mutex_lock(&lock);
	g_queue_push_tail_link(&queue, &errand->link);

	/* Under a limit on threads there may be none, and those who wait do all the work. */
	GThread *runner = runners < wanted ? g_thread_try_new("weft", serve, NULL, NULL) : NULL;

	runners += runner != NULL;
	g_mutex_unlock(&lock);
	g_cond_signal(&queued);
	g_clear_pointer(&runner, g_thread_unref);
}

/* Work of another kind may take far longer than the wait would. */
static struct weft_errand *find_alike(const struct weft_errand *errand)
{
	for (const GList *link = queue.head; link; link = link->next)
		if (((const struct weft_errand *)link->data)->work == errand->work)
			return link->data;
	return NULL;
}

void weft_errand_wait(struct weft_errand *errand)
{
	g_mutex_lock(&lock);
	while (errand->is_pending) {
		struct weft_errand *next = errand->is_queued ? errand : find_alike(errand);

		if (next)
			run(next);
		else
			g_cond_wait(&finished, &lock);
	}
	g_mutex_unlock(&lock);
}
