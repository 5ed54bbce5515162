/* The records of a journal's definition stream: facts about the process, with no order in time.
 * A definition is published before any event that refers to it. */
#pragma once

#include "journal/chunk.h"

enum weft_definition_type {
	WEFT_DEFINE_PROCESS = 1, /* first, and flushed to the log at once */
	WEFT_DEFINE_THREAD,
	WEFT_DEFINE_NAME,
	WEFT_DEFINE_MODULE,
	WEFT_DEFINE_RANK,
	WEFT_DEFINE_FINALIZED, /* no fields: MPI was shut down in good order */
	WEFT_DEFINE_NOTE,      /* text only: something that the trace lacks, and the remedy */
	WEFT_DEFINE_EXIT,
	WEFT_DEFINE_FILTER,
};

/* Followed by the type's fields, then its text with a NUL, then zeros to a multiple of 8 bytes. */
struct weft_definition {
	uint32_t type;
	uint32_t size; /* of all of that, this header included */
};

enum weft_clock_source {
	WEFT_CLOCK_MONOTONIC, /* ticks are nanoseconds */
	WEFT_CLOCK_CYCLES,
};

enum weft_process_flags {
	/* There is no .live file, so a kill loses what was not flushed. */
	WEFT_PROCESS_UNMAPPED = 1,
	/* It may leave regions that its parent entered. */
	WEFT_PROCESS_FORKED = 2,
};

enum {
	WEFT_STEP_SAMPLES = 128,
	WEFT_MAX_TEXT = 4096,
	WEFT_MAX_BUILD_ID = 32
};

/* Text: the command line. While it lives, the process holds an exclusive flock on its .live file.
 */
struct weft_process_definition {
	struct weft_clock_sample start; /* when the recorder was loaded, or the process forked */
	uint64_t job;                   /* weft_launch.job */
	int32_t launch_rank;            /* as the launcher's variables tell it, or -1 */
	int32_t launch_size;
	uint32_t pid;
	uint32_t parent_pid;
	uint32_t clock_source;
	uint32_t flags;
	/* Ticks between two clock reads, around delays that grow evenly from nothing to some
	 * hundred nanoseconds. They reveal a counter that advances in coarse steps. */
	uint16_t step_samples[WEFT_STEP_SAMPLES];
	char boot_id[40];
	char host[72];
};

/* Text: the thread's name. */
struct weft_thread_definition {
	uint32_t stream;
	uint32_t tid;
};

/* Text: the name. Ids count from 1, in order. */
struct weft_name_definition {
	uint32_t id;
};

/* Text: the file's absolute path. Ids count from 1, in order. */
struct weft_module_definition {
	uint64_t load_bias;
	uint32_t id;
	uint32_t build_id_size;
	uint8_t build_id[WEFT_MAX_BUILD_ID];
};

/* The process's place in its world communicator. Text: the MPI library's name and version. */
struct weft_rank_definition {
	int32_t rank;
	int32_t size;
};

struct weft_exit_definition {
	uint64_t ticks;
	uint64_t lost; /* events at the ends of private buffers that could not be written */
};

enum weft_filter_kind {
	WEFT_FILTER_INCLUDE, /* text: the patterns of the only names to record */
	WEFT_FILTER_EXCLUDE, /* text: the patterns of names to leave out */
	WEFT_FILTER_RANKS,   /* text: the list of ranks to record */
};

/* One for each filter in force. */
struct weft_filter_definition {
	uint32_t kind;
	uint32_t excludes_process; /* its rank is not listed, so any events that it has are ignored
				    */
};
