/* Forks, teams, locks and tasks. The library turns the old OpenMP records into these. */
#include "formats/otf2/reader/stream.h"

#define UNUSED G_GNUC_UNUSED

/* How many tasks a switch may pass over to reach one that is on the stack. */
enum {
	MOST_PASSED = 1024
};

struct task {
	uint64_t id; /* generation << 32 | creator, or 0 for the thread's implicit task */
	uint32_t team;
	uint32_t depth; /* at which its frames begin */
};

static OTF2_CallbackCode tell(struct weft_otf2_stream *stream, const char *name)
{
	weft_otf2_report(stream, name, WEFT_OTF2_NO_TOPIC);
	return weft_otf2_done(stream);
}

WEFT_OTF2_RECORD(on_fork, UNUSED OTF2_Paradigm model, uint32_t threads)
{
	weft_otf2_add_detail(weft_otf2_arrive(data, time, list), WEFT_OTF2_THREADS, threads);
	return tell(data, "thread fork");
}

WEFT_OTF2_RECORD(on_join, UNUSED OTF2_Paradigm model)
{
	return tell(weft_otf2_arrive(data, time, list), "thread join");
}

#define LIFE(callback, name)                                                                       \
	WEFT_OTF2_RECORD(callback, UNUSED OTF2_CommRef threads, uint64_t sequence)                 \
	{                                                                                          \
		return tell_of_thread(weft_otf2_arrive(data, time, list), name, sequence);         \
	}

static OTF2_CallbackCode tell_of_thread(struct weft_otf2_stream *stream, const char *name,
					uint64_t sequence)
{
	if (sequence != OTF2_UNDEFINED_UINT64)
		weft_otf2_add_detail(stream, WEFT_OTF2_SEQUENCE, (int64_t)sequence);
	return tell(stream, name);
}

LIFE(on_create, "thread create")
LIFE(on_begin, "thread begin")
LIFE(on_wait, "thread wait")
LIFE(on_end, "thread end")

static OTF2_CallbackCode tell_of_lock(struct weft_otf2_stream *stream, const char *name,
				      uint32_t lock, uint32_t order)
{
	weft_otf2_add_detail(stream, WEFT_OTF2_LOCK, lock);
	weft_otf2_add_detail(stream, WEFT_OTF2_ACQUISITION, order);
	weft_otf2_report(stream, name, WEFT_OTF2_ON_LOCK);
	return weft_otf2_done(stream);
}

WEFT_OTF2_RECORD(on_acquire, UNUSED OTF2_Paradigm model, uint32_t lock, uint32_t order)
{
	return tell_of_lock(weft_otf2_arrive(data, time, list), "lock acquire", lock, order);
}

WEFT_OTF2_RECORD(on_release, UNUSED OTF2_Paradigm model, uint32_t lock, uint32_t order)
{
	return tell_of_lock(weft_otf2_arrive(data, time, list), "lock release", lock, order);
}

static struct task task_of(uint32_t team, uint32_t creator, uint32_t generation)
{
	return (struct task){generation ? (uint64_t)generation << 32 | creator : 0, team, 0};
}

static gboolean same_task(const void *first, const void *second)
{
	const struct task *a = first, *b = second;

	return a->id == b->id && a->team == b->team;
}

static struct task *running(const struct weft_otf2_stream *stream)
{
	return stream->tasks && stream->tasks->len
		       ? &g_array_index(stream->tasks, struct task, stream->tasks->len - 1)
		       : NULL;
}

static void suspend(struct weft_otf2_stream *stream)
{
	struct task *task = running(stream);

	stream->tasks->len--;
	if (stream->depth <= task->depth)
		return;

	GArray *frames = g_array_new(FALSE, FALSE, sizeof(struct weft_otf2_frame));

	g_array_append_vals(frames, stream->frames + task->depth, stream->depth - task->depth);
	g_hash_table_replace(stream->suspended, g_memdup2(task, sizeof *task), frames);
	while (stream->depth > task->depth)
		weft_otf2_pop(stream, WEFT_SPAN_SUSPENDED);
}

static void resume(struct weft_otf2_stream *stream, struct task task)
{
	if (!stream->tasks) {
		stream->tasks = g_array_new(FALSE, FALSE, sizeof task);
		stream->suspended = g_hash_table_new_full(weft_otf2_hash_id, same_task, g_free,
							  (GDestroyNotify)g_array_unref);
	}

	const GArray *frames = g_hash_table_lookup(stream->suspended, &task);

	task.depth = stream->depth;
	g_array_append_val(stream->tasks, task);
	for (guint i = 0; frames && i < frames->len; i++) {
		const struct weft_otf2_frame *frame =
			&g_array_index(frames, struct weft_otf2_frame, i);

		weft_otf2_push(stream, frame->region, frame->place, WEFT_SPAN_RESUMED);
	}
	g_hash_table_remove(stream->suspended, &task);
}

/* Suspends the tasks above this one. An implicit task that no team began lies below all. */
static bool return_to(struct weft_otf2_stream *stream, struct task task)
{
	guint all = stream->tasks ? stream->tasks->len : 0, kept = all;

	while (kept > 0 && !same_task(&g_array_index(stream->tasks, struct task, kept - 1), &task))
		kept = all - kept < MOST_PASSED ? kept - 1 : 0;
	if (kept == 0 && task.id != 0)
		return false;
	for (; all > kept; all--)
		suspend(stream);
	return true;
}

/* Each task has a stack of its own. It is shown on top of the one that it interrupts. */
WEFT_OTF2_RECORD(on_switch, OTF2_CommRef team, uint32_t creator, uint32_t generation)
{
	struct weft_otf2_stream *stream = weft_otf2_arrive(data, time, list);
	struct task task = task_of(team, creator, generation);

	if (!return_to(stream, task))
		resume(stream, task);
	return weft_otf2_done(stream);
}

WEFT_OTF2_RECORD(on_team_begin, OTF2_CommRef team)
{
	resume(weft_otf2_arrive(data, time, list), task_of(team, 0, 0));
	return tell(data, "team begin");
}

static void finish(struct weft_otf2_stream *stream, struct task task)
{
	if (running(stream) && same_task(running(stream), &task))
		stream->tasks->len--;
}

WEFT_OTF2_RECORD(on_team_end, OTF2_CommRef team)
{
	finish(weft_otf2_arrive(data, time, list), task_of(team, 0, 0));
	return tell(data, "team end");
}

static OTF2_CallbackCode tell_of_task(struct weft_otf2_stream *stream, const char *name,
				      uint32_t creator, uint32_t generation)
{
	weft_otf2_add_detail(stream, WEFT_OTF2_CREATOR, creator);
	weft_otf2_add_detail(stream, WEFT_OTF2_TASK, generation);
	return tell(stream, name);
}

WEFT_OTF2_RECORD(on_task_create, UNUSED OTF2_CommRef team, uint32_t creator, uint32_t generation)
{
	return tell_of_task(weft_otf2_arrive(data, time, list), "task create", creator, generation);
}

WEFT_OTF2_RECORD(on_task_complete, OTF2_CommRef team, uint32_t creator, uint32_t generation)
{
	finish(weft_otf2_arrive(data, time, list), task_of(team, creator, generation));
	return tell_of_task(data, "task complete", creator, generation);
}

void weft_otf2_want_threads(OTF2_EvtReaderCallbacks *all)
{
	WEFT_OTF2_ON(ThreadFork, on_fork);
	WEFT_OTF2_ON(ThreadJoin, on_join);
	WEFT_OTF2_ON(ThreadTeamBegin, on_team_begin);
	WEFT_OTF2_ON(ThreadTeamEnd, on_team_end);
	WEFT_OTF2_ON(ThreadCreate, on_create);
	WEFT_OTF2_ON(ThreadBegin, on_begin);
	WEFT_OTF2_ON(ThreadWait, on_wait);
	WEFT_OTF2_ON(ThreadEnd, on_end);
	WEFT_OTF2_ON(ThreadAcquireLock, on_acquire);
	WEFT_OTF2_ON(ThreadReleaseLock, on_release);
	WEFT_OTF2_ON(ThreadTaskCreate, on_task_create);
	WEFT_OTF2_ON(ThreadTaskSwitch, on_switch);
	WEFT_OTF2_ON(ThreadTaskComplete, on_task_complete);
}
