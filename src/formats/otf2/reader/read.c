/* Reads an archive: the definitions first, then the locations on all cores, a file at a time. */
#include "formats/otf2/format.h"

#include "archive/order.h"
#include "archive/parallel.h"
#include "formats/otf2/reader/stream.h"

#include <stdlib.h>
#include <string.h>

enum {
	LARGEST_ANCHOR = 1 << 20,
	NANOSECONDS = 1000000000
};

/* The locations of a process that use MPI share its requests, so one core reads them all. */
struct task {
	guint first, count;
	uint64_t records;
};

struct plan {
	struct weft_otf2_trace *trace;
	GPtrArray *sources;
	GArray *tasks;
};

static const char *const flaw_texts[WEFT_OTF2_FLAWS] = {
	[WEFT_OTF2_UNKNOWN_RECORD] = "records of a later version of OTF2, skipped",
	[WEFT_OTF2_UNDEFINED] = "references to definitions that the trace lacks",
	[WEFT_OTF2_BACKWARDS] = "records that go back in time, moved to the time before them",
	[WEFT_OTF2_STRAY_LEAVE] = "leaves of regions that were not seen to be entered, skipped",
	[WEFT_OTF2_NEVER_LEFT] = "regions that were not seen to be left, marked unfinished",
	[WEFT_OTF2_STRAY_ATTRIBUTE] =
		"attributes and metric values of an unusable type or outside any region, skipped",
	[WEFT_OTF2_STRAY_COMPLETION] = "completions of requests that were not seen to be posted",
	[WEFT_OTF2_OPEN_COLLECTIVE] = "collective calls that were not seen to complete, skipped",
};

static bool check_anchor(struct weft_otf2_trace *trace, GError **error)
{
	struct weft_input *input = trace->import->input;

	if (!weft_otf2_is_anchor(input->head, input->head_size))
		return weft_fail(error, "%s is one part of an OTF2 archive; open its %s file",
				 trace->path, WEFT_OTF2_ENDING);
	if (input->gzipped || !g_str_has_suffix(trace->path, WEFT_OTF2_ENDING) ||
	    !g_file_test(trace->path, G_FILE_TEST_IS_REGULAR))
		return weft_fail(error,
				 "%s is the anchor of an OTF2 archive; it must be a plain file "
				 "NAME.otf2, beside NAME.def and the folder NAME",
				 trace->path);

	g_autofree char *bytes = g_malloc(LARGEST_ANCHOR);
	int64_t size = weft_input_read(input, bytes, LARGEST_ANCHOR, error);
	const char *fault = size < 0 ? NULL : weft_otf2_anchor_check(bytes, size, &trace->anchor);

	trace->stem = g_strndup(trace->path, strlen(trace->path) - strlen(WEFT_OTF2_ENDING));
	return fault ? weft_fail(error, "%s: %s", trace->path, fault) : size >= 0;
}

static void take_property(struct weft_otf2_trace *trace, const char *name, const char *value)
{
	struct weft_overview *facts = &trace->import->facts;
	int64_t number = g_ascii_strtoll(value, NULL, 10);

	if (strcmp(name, WEFT_OTF2_START) == 0) {
		trace->is_wefts = true;
		trace->clock.start = CLAMP(number, -WEFT_FURTHEST_TIME, WEFT_FURTHEST_TIME);
	} else if (strcmp(name, WEFT_OTF2_COMPLETE) == 0 && strcmp(value, "false") == 0) {
		weft_import_lacks(trace->import, "the trace that this was made from is incomplete");
	} else if (strcmp(name, WEFT_OTF2_COMMAND) == 0) {
		trace->command = weft_builder_text(trace->builder, value);
	} else if (strcmp(name, WEFT_OTF2_FILTERS) == 0) {
		facts->filters = weft_builder_text(trace->builder, value);
	} else if (strcmp(name, WEFT_OTF2_DROPPED) == 0) {
		facts->dropped = MAX(number, 0);
	} else if (strcmp(name, WEFT_OTF2_CLOCK_ERROR) == 0) {
		facts->clock_error_ns = MAX(number, -1);
	}
}

static bool read_properties(struct weft_otf2_trace *trace, GError **error)
{
	OTF2_Reader *reader = weft_otf2_open(trace->path, error);
	uint32_t count = 0;
	char **names = NULL, *value;

	if (!reader)
		return false;
	OTF2_Reader_GetPropertyNames(reader, &count, &names);
	for (uint32_t i = 0; i < count; i++) {
		if (OTF2_Reader_GetProperty(reader, names[i], &value) != OTF2_SUCCESS)
			continue;
		take_property(trace, names[i], value);
		free(value);
	}
	free(names);
	OTF2_Reader_Close(reader);
	return true;
}

static bool check_limits(struct weft_otf2_trace *trace, GError **error)
{
	struct weft_otf2_clock *clock = &trace->clock;

	if (clock->resolution == 0 || clock->resolution > INT64_MAX)
		return weft_fail(error, "%s.def: the clock's resolution is missing or impossible",
				 trace->stem);
	for (enum weft_otf2_table table = WEFT_OTF2_NODES; table <= WEFT_OTF2_LOCATIONS; table++)
		if (trace->rows[table]->len > WEFT_MOST_LOCATIONS)
			return weft_fail(error, "%s.def: there are more than %d locations",
					 trace->stem, WEFT_MOST_LOCATIONS);
	clock->whole = NANOSECONDS / clock->resolution;
	clock->fraction =
		((__uint128_t)(NANOSECONDS % clock->resolution) << 64) / clock->resolution;
	clock->furthest =
		MIN((__uint128_t)(2 * WEFT_FURTHEST_TIME) * clock->resolution / NANOSECONDS,
		    UINT64_MAX);
	return true;
}

static int compare_sources(const void *first, const void *second)
{
	const struct weft_otf2_container *a = *(void *const *)first, *b = *(void *const *)second;

	return weft_then(WEFT_ORDER(a->events.has_mpi, b->events.has_mpi),
			 WEFT_ORDER(a->process, b->process));
}

static int compare_tasks(const void *a, const void *b)
{
	return WEFT_ORDER(((const struct task *)b)->records, ((const struct task *)a)->records);
}

static void make_tasks(struct plan *plan)
{
	struct task *task = NULL;

	WEFT_OTF2_EACH(struct weft_otf2_container, source, plan->trace, WEFT_OTF2_LOCATIONS)
		if (source->events.records > 0)
			g_ptr_array_add(plan->sources, source);
	g_ptr_array_sort(plan->sources, compare_sources);
	for (guint i = 0; i < plan->sources->len; i++) {
		void **at = plan->sources->pdata + i;
		const struct weft_otf2_container *source = *at;

		if (!task || !source->events.has_mpi || compare_sources(at - 1, at) != 0) {
			g_array_append_vals(plan->tasks, &(struct task){.first = i}, 1);
			task = &g_array_index(plan->tasks, struct task, plan->tasks->len - 1);
		}
		task->count++;
		task->records += source->events.records;
	}
	g_array_sort(plan->tasks, compare_tasks);
}

static bool run_task(void *context, uint32_t index, GError **error)
{
	const struct plan *plan = context;
	const struct task *task = &g_array_index(plan->tasks, struct task, index);
	struct weft_otf2_container **sources = (void *)(plan->sources->pdata + task->first);
	struct weft_otf2_process *process =
		sources[0]->events.has_mpi ? weft_otf2_process_new(plan->trace, task->count > 1)
					   : NULL;
	bool done = true;

	for (guint i = 0; done && i < task->count; i++)
		done = weft_otf2_stream_read(plan->trace, sources[i], process, error);
	return (!process || weft_otf2_process_close(process, done ? error : NULL)) && done;
}

static bool read_events(struct weft_otf2_trace *trace, GError **error)
{
	g_autoptr(GPtrArray) sources = g_ptr_array_new();
	g_autoptr(GArray) tasks = g_array_new(FALSE, FALSE, sizeof(struct task));
	struct plan plan = {trace, sources, tasks};

	trace->callbacks = OTF2_EvtReaderCallbacks_New();
	weft_otf2_want_calls(trace->callbacks);
	weft_otf2_want_mpi(trace->callbacks);
	weft_otf2_want_windows(trace->callbacks);
	weft_otf2_want_files(trace->callbacks);
	weft_otf2_want_threads(trace->callbacks);
	weft_otf2_want_notes(trace->callbacks);
	make_tasks(&plan);

	bool done = weft_parallel_for(tasks->len, run_task, &plan, error);

	OTF2_EvtReaderCallbacks_Delete(trace->callbacks);
	return done;
}

static void conclude(struct weft_otf2_trace *trace)
{
	g_autofree char *markers = g_strconcat(trace->stem, ".marker", NULL);

	weft_otf2_tree_finish(trace);
	trace->import->facts.command = trace->command;
	for (int flaw = 0; flaw < WEFT_OTF2_FLAWS; flaw++)
		weft_warn_of(trace->builder, flaw_texts[flaw], (int64_t)trace->flaws[flaw]);
	if (trace->has_paused)
		weft_builder_warn(trace->builder,
				  "measurement was off for a time; shares are of the whole run");
	if (trace->doubts_pauses)
		weft_builder_warn(
			trace->builder,
			"measurement was not off alike for all ranks, so a rank's messages "
			"after its first pause are unmatched, and its collectives are not joined");
	if (trace->is_eztraces && trace->rows[WEFT_OTF2_LOCATION_GROUPS]->len > 1)
		weft_builder_warn(
			trace->builder,
			"EZTrace's processes may count time from different moments, which "
			"falsifies waits between them; `weft check` shows where it must be so");
	if (g_file_test(markers, G_FILE_TEST_EXISTS))
		weft_builder_warn(trace->builder, "the markers in %s are not read", markers);
}

/* Sets `doubts_pauses` if the archive must be read again in that way. */
static bool read_once(struct weft_import *import, bool *doubts_pauses, GError **error)
{
	struct weft_otf2_trace trace = {.import = import,
					.builder = import->builder,
					.path = import->input->path,
					.doubts_pauses = *doubts_pauses,
					.main_thread = g_thread_self()};
	bool done = check_anchor(&trace, error) && read_properties(&trace, error) &&
		    weft_otf2_definitions_read(&trace, error) && check_limits(&trace, error) &&
		    weft_otf2_survey(&trace, error);

	if (done) {
		weft_otf2_tree_build(&trace);
		weft_otf2_names_resolve(&trace);
		done = weft_otf2_communicators_add(&trace, error) && read_events(&trace, error);
	}
	if (done)
		conclude(&trace);
	weft_otf2_definitions_free(&trace);
	g_free(trace.stem);
	*doubts_pauses = trace.has_paused && !trace.is_wefts && trace.balance != 0;
	return done;
}

bool weft_otf2_read(struct weft_import *import, GError **error)
{
	bool doubts_pauses = false;

	return read_once(import, &doubts_pauses, error) &&
	       (!doubts_pauses ||
		(weft_import_restart(import, error) && read_once(import, &doubts_pauses, error)));
}
