/* Reads each process of a LiTL file: a program's own here, and one that Weft wrote by decoder.h. */
#include "formats/litl/litl.h"

#include "formats/kit/sorter.h"
#include "formats/kit/timeless.h"
#include "formats/litl/codes.h"
#include "formats/litl/decoder.h"

#include <inttypes.h>

struct thread {
	struct weft_litl_marks marks;
	int64_t first, last; /* -1 until it has an event */
	int64_t latest_read;
};

struct reader {
	struct weft_import *import;
	struct weft_litl_scan scan;
	struct weft_litl_plain_reader *plain;
	const uint32_t *ranks; /* by process */
	uint32_t root;
	bool sorting;
	int64_t backwards; /* events that are earlier than the one before them */
};

static uint32_t *find_ranks(const GArray *processes)
{
	g_autofree const char **names = g_new(const char *, processes->len);

	for (guint i = 0; i < processes->len; i++)
		names[i] = g_array_index(processes, struct weft_litl_process, i).name;
	return weft_litl_ranks(names, processes->len);
}

/* A location without events lies where the trace begins. */
static void place_idle_locations(struct weft_builder *builder, uint32_t root)
{
	struct weft_location row;

	weft_builder_get(builder, WEFT_LOCATIONS, root, &row);
	if (row.start > row.end)
		weft_builder_stretch(builder, root, 0);
	for (uint32_t i = root; i < weft_builder_count(builder, WEFT_LOCATIONS); i++) {
		weft_builder_get(builder, WEFT_LOCATIONS, i, &row);
		if (row.start <= row.end)
			continue;
		weft_builder_get(builder, WEFT_LOCATIONS, row.parent, &row);
		weft_builder_stretch(builder, i, row.start);
	}
}

static void add_process(struct reader *reader, uint32_t rank, struct thread *threads)
{
	struct weft_builder *builder = reader->import->builder;
	const struct weft_litl_scan *scan = &reader->scan;
	g_autofree char *type =
		g_strdup_printf(WEFT_LITL_PROCESS_TYPE "%u", scan->process->buffer_size);
	struct weft_location row = {.parent = WEFT_NONE, .rank = WEFT_NONE, .thread = WEFT_NONE};

	if (reader->root == WEFT_NONE) {
		g_autofree char *version = g_strconcat(WEFT_LITL_ROOT_TYPE, scan->version, NULL);

		reader->root = weft_add_timeless(builder, row, scan->sysinfo, version);
	}
	row.parent = reader->root;
	row.kind = WEFT_LOCATION_PROCESS;
	row.rank = rank;
	row.parent = weft_add_timeless(builder, row, scan->process->name, type);
	row.kind = WEFT_LOCATION_THREAD;
	for (row.thread = 0; row.thread < scan->tids->len; row.thread++) {
		g_autofree char *name =
			g_strdup_printf(WEFT_LITL_THREAD_NAME "%" PRIu64,
					g_array_index(scan->tids, uint64_t, row.thread));
		uint32_t location = weft_add_timeless(builder, row, name, "thread");

		threads[row.thread] =
			(struct thread){weft_litl_marks_open(builder, location), -1, -1, -1};
	}
}

static inline void add_event(struct reader *reader, struct thread *thread,
			     const struct weft_litl_event *event)
{
	thread->last = (int64_t)event->time;
	if (G_UNLIKELY(thread->first < 0))
		thread->first = thread->last;
	weft_litl_plain_read(reader->plain, &thread->marks, thread->last, event);
}

static void hold_event(struct reader *reader, struct weft_sorter *sorter,
		       const struct weft_litl_event *event)
{
	size_t size =
		event->count * (event->type == WEFT_LITL_REGULAR ? reader->scan.layout.word : 1);
	struct weft_litl_event *held = weft_sorter_add(
		sorter, (struct weft_sort_key){event->thread, (int64_t)event->time, 0},
		sizeof *held + size);

	*held = *event;
	memcpy(held + 1, event->payload, size);
}

/* Unless it sorts, it stops at the first event that is out of order. `event` is NULL, or the first.
 */
static bool read_plain(struct reader *reader, uint32_t rank, struct weft_litl_event *event,
		       GError **error)
{
	struct weft_litl_scan *scan = &reader->scan;
	struct weft_builder *builder = reader->import->builder;
	g_autofree struct thread *threads = g_new0(struct thread, scan->tids->len + 1);
	struct weft_sorter *sorter = weft_sorter_new();

	add_process(reader, rank, threads);
	for (bool more = event; more; more = weft_litl_scan_next(scan, event)) {
		struct thread *thread = &threads[event->thread];

		if (G_UNLIKELY(event->time > WEFT_FURTHEST_TIME)) {
			weft_window_fail(&scan->window, event->offset,
					 "the time %" PRIu64 " is more than 73 years", event->time);
			break;
		}
		reader->backwards += (int64_t)event->time < thread->latest_read;
		thread->latest_read = (int64_t)event->time;
		if (reader->sorting)
			hold_event(reader, sorter, event);
		else if (G_LIKELY(!reader->backwards))
			add_event(reader, thread, event);
		else
			break;
	}
	for (const struct weft_sorted *record; (record = weft_sorter_next(sorter));) {
		struct weft_litl_event held = *(const struct weft_litl_event *)record->bytes;

		held.payload = (const uint8_t *)record->bytes + sizeof held;
		add_event(reader, &threads[held.thread], &held);
	}
	for (struct thread *thread = threads; thread < threads + scan->tids->len; thread++) {
		if (thread->first >= 0) {
			weft_builder_stretch(builder, thread->marks.events.owner, thread->first);
			weft_builder_stretch(builder, thread->marks.events.owner, thread->last);
		}
		weft_litl_marks_close(&thread->marks);
	}
	return weft_sorter_close(sorter, error);
}

static bool must_sort(const struct reader *reader)
{
	return reader->backwards > 0 && !reader->sorting;
}

static bool read_processes(struct reader *reader, GError **error)
{
	struct weft_builder *builder = reader->import->builder;
	struct weft_litl_scan *scan = &reader->scan;
	struct weft_litl_event event;
	bool sound = true;

	reader->root = WEFT_NONE;
	reader->backwards = scan->broken_threads = 0;
	reader->plain = weft_litl_plain_reader_new(builder, scan->layout);

	struct weft_litl_decoder *decoder =
		weft_litl_decoder_new(reader->import, scan, reader->plain);

	for (guint i = 0;
	     i < scan->processes->len && sound && !scan->window.error && !must_sort(reader); i++) {
		weft_litl_scan_process(scan, i);

		bool any = weft_litl_scan_next(scan, &event);

		if (weft_builder_count(builder, WEFT_LOCATIONS) + scan->tids->len >
		    WEFT_MOST_LOCATIONS)
			weft_window_fail(&scan->window, scan->process->start,
					 "there are more than %d threads", WEFT_MOST_LOCATIONS);
		else if (any && event.code == WEFT_LITL_SIGNATURE && event.type == WEFT_LITL_RAW)
			weft_litl_decode_process(decoder, &event);
		else if (any || !weft_litl_decoder_used(decoder))
			sound = read_plain(reader, reader->ranks[i], any ? &event : NULL, error);
	}
	sound &= weft_litl_decoder_close(decoder, sound ? error : NULL);
	weft_litl_plain_reader_free(reader->plain);
	if (reader->root != WEFT_NONE)
		place_idle_locations(builder, reader->root);
	return sound && !scan->window.error;
}

bool weft_litl_read(struct weft_import *import, GError **error)
{
	struct reader reader = {.import = import};
	g_autoptr(GError) failure = NULL;
	bool done = weft_litl_scan_open(&reader.scan, import->input, &failure);
	g_autofree uint32_t *ranks = find_ranks(reader.scan.processes);

	reader.ranks = ranks;
	done = done && read_processes(&reader, &failure);
	if (done && must_sort(&reader)) {
		reader.sorting = true;
		done = weft_import_restart(import, &failure) && read_processes(&reader, &failure);
	}
	if (done)
		weft_warn_of(import->builder, "events that went back in time, and were sorted",
			     reader.backwards);
	if (done && reader.scan.broken_threads)
		weft_import_lacks(import, "threads whose events are cut short: %" PRId64,
				  reader.scan.broken_threads);
	done &= weft_litl_scan_close(&reader.scan, failure ? NULL : &failure);
	if (!done)
		g_propagate_error(error, g_steal_pointer(&failure));
	return done;
}
