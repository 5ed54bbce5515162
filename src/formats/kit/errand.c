#include "formats/kit/errand.h"

#include "archive/parallel.h"

/* One caller cannot keep more than these busy. */
enum {
	MOST_RUNNERS = 4
};

static GMutex lock;
static GCond queued, finished;
static GQueue queue = G_QUEUE_INIT;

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

static void *serve(void *unused)
{
	g_mutex_lock(&lock);
	for (;;) {
		if (queue.head)
			run(queue.head->data);
		else
			g_cond_wait(&queued, &lock);
	}
	return unused;
}

/* Under a limit on threads there may be none, and those who wait do all the work. */
static void *start_runners(void *unused)
{
	for (uint32_t left = MIN(weft_core_count() - 1, MOST_RUNNERS); left > 0; left--) {
		GThread *runner = g_thread_try_new("weft", serve, NULL, NULL);

		if (runner)
			g_thread_unref(runner);
	}
	return unused;
}

void weft_errand_start(struct weft_errand *errand, weft_errand_work *work, void *context)
{
	static GOnce runners = G_ONCE_INIT;

	g_once(&runners, start_runners, NULL);
	*errand = (struct weft_errand){work, context, {.data = errand}, true, true};
	g_mutex_lock(&lock);
	g_queue_push_tail_link(&queue, &errand->link);
	g_mutex_unlock(&lock);
	g_cond_signal(&queued);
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
