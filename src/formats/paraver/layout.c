#include "formats/paraver/layout.h"

#include "formats/paraver/calls.h"
#include "formats/paraver/scan.h"

#include <inttypes.h>
#include <string.h>

struct header {
	struct weft_prv_layout *layout;
	const char *next;
	GHashTable *hosts; /* locations plus 1, by node */
	int64_t rows;
};

static void clear_task(void *pointer)
{
	struct weft_prv_task *task = pointer;

	g_clear_pointer(&task->other_threads, g_hash_table_unref);
	g_clear_pointer(&task->memberships, g_hash_table_unref);
}

void weft_prv_layout_init(struct weft_prv_layout *layout, struct weft_builder *builder,
			  const struct weft_prv_labels *labels, bool has_calls)
{
	*layout = (struct weft_prv_layout){
		.builder = builder,
		.labels = labels,
		.has_calls = has_calls,
		.applications = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref),
		.threads = g_ptr_array_new_with_free_func(g_free)};
}

static void close_track(G_GNUC_UNUSED void *type, void *track, void *end)
{
	weft_track_writer_close(track, *(const int64_t *)end);
	g_free(track);
}

void weft_prv_layout_clear(struct weft_prv_layout *layout, int64_t end)
{
	for (guint i = 0; i < layout->threads->len; i++) {
		struct weft_prv_thread *thread = g_ptr_array_index(layout->threads, i);

		if (layout->has_calls)
			weft_track_writer_close(&thread->calls, 0);
		if (thread->states)
			close_track(NULL, thread->states, &end);
		g_hash_table_foreach(thread->phases, close_track, &end);
		g_hash_table_unref(thread->phases);
		weft_stream_close(&thread->events);
		weft_stream_close(&thread->samples);
		weft_stream_close(&thread->attributes);
		g_array_unref(thread->open_calls);
		g_array_unref(thread->recent_calls);
	}
	g_ptr_array_unref(layout->threads);
	g_ptr_array_unref(layout->applications);
}

static uint32_t add_location(struct weft_prv_layout *layout, struct weft_location row,
			     const char *type, const char *name)
{
	row.name = weft_builder_text(layout->builder, name);
	row.type = weft_builder_text(layout->builder, type);
	return weft_builder_add(layout->builder, WEFT_LOCATIONS, &row);
}

static const char *row_label(const GPtrArray *labels, int64_t index)
{
	return index >= 0 && index < labels->len ? g_ptr_array_index(labels, index) : NULL;
}

/* Node 0 stands for none. */
static uint32_t host_of(struct header *header, int64_t node)
{
	uint32_t known = GPOINTER_TO_UINT(g_hash_table_lookup(header->hosts, WEFT_PRV_KEY(node)));

	if (known || node <= 0)
		return known - 1;

	const char *label = row_label(header->layout->labels->nodes, node - 1);
	g_autofree char *name = label ? g_strdup(label) : g_strdup_printf("node %" PRId64, node);
	uint32_t host = add_location(header->layout,
				     (struct weft_location){.parent = WEFT_NONE,
							    .kind = WEFT_LOCATION_HOST,
							    .rank = WEFT_NONE,
							    .thread = WEFT_NONE},
				     "node", name);

	g_hash_table_insert(header->hosts, WEFT_PRV_KEY(node), GUINT_TO_POINTER(host + 1));
	return host;
}

static bool take_task(struct header *header, GArray *tasks)
{
	struct weft_prv_task task = {.job = header->layout->applications->len - 1,
				     .rank = tasks->len,
				     .first_row = header->rows};
	int64_t node;

	if (!weft_prv_take_number(&header->next, &task.thread_count) ||
	    !weft_prv_take(&header->next, ':') || !weft_prv_take_number(&header->next, &node) ||
	    task.thread_count < 1 || task.thread_count > WEFT_MOST_LOCATIONS - header->rows)
		return false;

	g_autofree char *name = task.job ? g_strdup_printf("job %u rank %u", task.job, task.rank)
					 : g_strdup_printf("rank %u", task.rank);

	header->rows += task.thread_count;
	task.location = add_location(header->layout,
				     (struct weft_location){.parent = host_of(header, node),
							    .kind = WEFT_LOCATION_PROCESS,
							    .job = task.job,
							    .rank = task.rank,
							    .thread = WEFT_NONE},
				     "task", name);
	weft_builder_stretch(header->layout->builder, task.location, 0);
	g_array_append_val(tasks, task);
	return true;
}

/* TASKS[:](THREADS:NODE,...)[,COMMUNICATORS] */
static bool take_application(struct header *header)
{
	GArray *tasks = g_array_new(FALSE, FALSE, sizeof(struct weft_prv_task));
	int64_t count, communicators;

	g_array_set_clear_func(tasks, clear_task);
	g_ptr_array_add(header->layout->applications, tasks);
	if (!weft_prv_take(&header->next, ':') || !weft_prv_take_number(&header->next, &count))
		return false;
	weft_prv_take(&header->next, ':');
	while (tasks->len < count)
		if (!weft_prv_take(&header->next, tasks->len ? ',' : '(') ||
		    !take_task(header, tasks))
			return false;
	return weft_prv_take(&header->next, ')') &&
	       (!weft_prv_take(&header->next, ',') ||
		weft_prv_take_number(&header->next, &communicators));
}

static bool take_end(struct header *header, int64_t unit_ns)
{
	static const char *const units[] = {"_ns", "_us", "_ms"};
	struct weft_prv_layout *layout = header->layout;

	layout->unit_ns = unit_ns ? unit_ns : 1000;
	if (!weft_prv_take(&header->next, ':') ||
	    !weft_prv_take_number(&header->next, &layout->end))
		return false;

	double fraction = weft_prv_take_fraction(&header->next);

	for (int64_t i = 0, ns = 1; i < (int64_t)G_N_ELEMENTS(units); i++, ns *= 1000) {
		if (!layout->names_unit && g_str_has_prefix(header->next, units[i])) {
			header->next += strlen(units[i]);
			layout->unit_ns = ns;
			layout->names_unit = true;
		}
	}
	return weft_prv_scale(&layout->end, fraction, layout->unit_ns);
}

/* #Paraver (DATE):END[_ns]:NODES[(CPUS,...)]:APPLICATIONS:APPLICATION:... */
const char *weft_prv_layout_take_header(struct weft_prv_layout *layout, const char *line,
					int64_t unit_ns)
{
	g_autoptr(GHashTable) hosts = g_hash_table_new(NULL, NULL);
	struct header header = {layout, line + strcspn(line, ")"), hosts, 0};
	int64_t count;

	if (strchr(line, '\r'))
		return "its lines end in CR alone; save it with LF or CRLF";
	if (!weft_prv_take(&header.next, ')') || !take_end(&header, unit_ns))
		return "the header has no valid end time after its date";
	if (!weft_prv_take(&header.next, ':') || !weft_prv_take_number(&header.next, &count))
		return "the header has no count of nodes";
	header.next += strcspn(header.next, ":");
	if (!weft_prv_take(&header.next, ':') || !weft_prv_take_number(&header.next, &count))
		return "the header has no count of applications";
	while (layout->applications->len < count)
		if (!take_application(&header))
			return "the header's list of tasks is not valid, or has too many threads";
	return NULL;
}

static struct weft_prv_task *task_at(const struct weft_prv_layout *layout, int64_t application,
				     int64_t task)
{
	GArray *tasks = application >= 1 && application <= layout->applications->len
				? g_ptr_array_index(layout->applications, application - 1)
				: NULL;

	return tasks && task >= 1 && task <= tasks->len
		       ? &g_array_index(tasks, struct weft_prv_task, task - 1)
		       : NULL;
}

/* APPLICATION:NUMBER:SIZE:TASK:... A task that is not in the trace is -1. */
const char *weft_prv_layout_take_communicator(struct weft_prv_layout *layout, const int64_t *fields,
					      size_t count)
{
	if (count < 3 || fields[2] != (int64_t)count - 3)
		return "the communicator's size is not the number of its tasks";

	uint32_t size = count - 3;
	uint32_t index =
		weft_builder_add(layout->builder, WEFT_COMMUNICATORS,
				 &(struct weft_communicator){.parent = WEFT_NONE, .sizes = {size}});

	for (uint32_t rank = 0; rank < size; rank++) {
		struct weft_prv_task *task = task_at(layout, fields[0], fields[3 + rank]);

		if (!task)
			continue;
		if (!task->memberships)
			task->memberships = g_hash_table_new_full(NULL, NULL, NULL, g_free);
		g_hash_table_insert(task->memberships, WEFT_PRV_KEY(fields[1]),
				    g_memdup2(&(struct weft_prv_membership){index, rank, size, 0},
					      sizeof(struct weft_prv_membership)));
		weft_builder_join(layout->builder, index, 0, rank, task->location);
	}
	return NULL;
}

static struct weft_track_writer open_track(struct weft_builder *builder, uint32_t location,
					   const char *name)
{
	return weft_track_writer_open(
		builder,
		weft_builder_add(builder, WEFT_TRACKS,
				 &(struct weft_track){.location = location,
						      .name = weft_builder_text(builder, name)}));
}

struct weft_track_writer *weft_prv_track_new(struct weft_builder *builder,
					     const struct weft_prv_thread *thread, const char *name)
{
	struct weft_track_writer track = open_track(builder, thread->location, name);

	return g_memdup2(&track, sizeof track);
}

static struct weft_prv_thread *add_thread(struct weft_prv_layout *layout,
					  struct weft_prv_task *task, uint32_t number)
{
	struct weft_output *output = weft_builder_output(layout->builder);
	const char *label = row_label(layout->labels->threads, task->first_row + number);
	g_autofree char *name = label ? g_strdup(label) : g_strdup_printf("thread %u", number);
	struct weft_prv_thread *thread = g_new0(struct weft_prv_thread, 1);

	thread->task = task;
	thread->location = add_location(layout,
					(struct weft_location){.parent = task->location,
							       .kind = WEFT_LOCATION_THREAD,
							       .job = task->job,
							       .rank = task->rank,
							       .thread = number},
					"thread", name);
	if (layout->has_calls)
		thread->calls = open_track(layout->builder, thread->location, "calls");
	thread->phases = g_hash_table_new(NULL, NULL);
	thread->events = weft_stream_open(output, WEFT_EVENTS, thread->location);
	thread->samples = weft_stream_open(output, WEFT_SAMPLES, thread->location);
	thread->attributes = weft_stream_open(output, WEFT_SPAN_ATTRIBUTES, thread->calls.index);
	thread->open_calls = g_array_new(FALSE, FALSE, sizeof(struct weft_prv_open_call));
	thread->recent_calls = g_array_new(FALSE, FALSE, sizeof(struct weft_prv_recent_call));
	g_ptr_array_add(layout->threads, thread);
	return thread;
}

struct weft_prv_thread *weft_prv_thread_at(struct weft_prv_layout *layout, const int64_t numbers[3])
{
	struct weft_prv_task *task = task_at(layout, numbers[0], numbers[1]);

	if (!task || numbers[2] < 1 || numbers[2] > task->thread_count)
		return NULL;
	if (numbers[2] == 1)
		return task->first_thread ? task->first_thread
					  : (task->first_thread = add_thread(layout, task, 0));
	if (!task->other_threads)
		task->other_threads = g_hash_table_new(NULL, NULL);

	struct weft_prv_thread *thread =
		g_hash_table_lookup(task->other_threads, WEFT_PRV_KEY(numbers[2]));

	if (!thread)
		g_hash_table_insert(task->other_threads, WEFT_PRV_KEY(numbers[2]),
				    thread = add_thread(layout, task, numbers[2] - 1));
	return thread;
}
