/* Finds and reads the chunks of one process's journal, even while the process is writing it. */
#pragma once

#include "archive/error.h"
#include "journal/chunk.h"

struct weft_chunk_entry {
	uint64_t offset;
	uint64_t start_ticks;
	uint64_t lost;
	uint32_t refused;
	uint32_t stream, sequence;
	uint32_t size; /* of its data when it was listed; later records are not read */
	bool live;     /* it lay in a slot, not in the log */
};

typedef struct weft_chunk_files {
	const char *stem; /* the path without its suffix */
	int log, live;    /* -1 where there is no such file */
} weft_chunk_files_t;

bool weft_chunk_files_open(struct weft_chunk_files *files, const char *stem, GError **error);
void weft_chunk_files_close(struct weft_chunk_files *files);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(weft_chunk_files_t, weft_chunk_files_close)

struct weft_chunk_list {
	GArray *entries; /* by stream and sequence, each chunk once */
	struct weft_clock_sample latest;
	uint64_t log_end; /* where the listing of the log stopped */
	bool damaged;
};

/* Lists one moment of the journal: every definition that its events need is there. */
bool weft_chunks_list(const struct weft_chunk_files *files, struct weft_chunk_list *list,
		      GError **error);

/* Fills `chunk`, which has room for the entry's data. Returns false if the chunk is damaged, with
 * no error, and if it cannot be read, with one. */
bool weft_chunk_read(const struct weft_chunk_files *files, const struct weft_chunk_list *list,
		     const struct weft_chunk_entry *entry, struct weft_chunk *chunk,
		     GError **error);
