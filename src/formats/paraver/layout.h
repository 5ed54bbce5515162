/* The applications, tasks, threads and communicators that a .prv file declares. */
#pragma once

#include "archive/track_writer.h"
#include "formats/kit/format.h"
#include "formats/paraver/labels.h"

struct weft_prv_thread {
	uint32_t location;
	struct weft_prv_task *task;

	struct weft_track_writer calls;   /* open only in a trace with calls */
	struct weft_track_writer *states; /* NULL until needed */
	GHashTable *phases;               /* such tracks, by weft_prv_type */
	struct weft_stream events, samples, attributes;
	GArray *open_calls, *recent_calls; /* see calls.h */
};

struct weft_prv_task {
	uint32_t location, job, rank;
	int64_t thread_count, first_row;
	struct weft_prv_thread *first_thread;
	GHashTable *other_threads; /* NULL until needed */
	GHashTable *memberships;   /* weft_prv_membership, by the file's number; likewise */
};

struct weft_prv_membership {
	uint32_t communicator, rank, size;
	int64_t collectives; /* so far */
};

struct weft_prv_layout {
	struct weft_builder *builder;
	const struct weft_prv_labels *labels;
	bool has_calls;
	int64_t unit_ns, end;
	bool names_unit;
	GPtrArray *applications; /* arrays of weft_prv_tasks */
	GPtrArray *threads;      /* those that have records */
};

void weft_prv_layout_init(struct weft_prv_layout *layout, struct weft_builder *builder,
			  const struct weft_prv_labels *labels, bool has_calls);

/* Closes the threads' writers. Their calls must have ended; other spans last until `end`. */
void weft_prv_layout_clear(struct weft_prv_layout *layout, int64_t end);

/* For the thread's `states` or `phases`, which then own it. */
struct weft_track_writer *weft_prv_track_new(struct weft_builder *builder,
					     const struct weft_prv_thread *thread,
					     const char *name);

/* Each returns what is wrong with its line, or NULL. `unit_ns` is 0 unless the user gave one. */
const char *weft_prv_layout_take_header(struct weft_prv_layout *layout, const char *line,
					int64_t unit_ns);
const char *weft_prv_layout_take_communicator(struct weft_prv_layout *layout, const int64_t *fields,
					      size_t count);

/* By application, task and thread, each counted from 1. NULL if the header has no such thread. */
struct weft_prv_thread *weft_prv_thread_at(struct weft_prv_layout *layout,
					   const int64_t numbers[3]);
