/* The process's two files, and the chunks that go into them. The caller holds the lock. */
#pragma once

#include "journal/chunk.h"

#include <stdbool.h>

/* Creates the files unless they exist. A failure is reported, and ends recording. */
bool weft_journal_open(void);
bool weft_journal_is_open(void);
/* In a forked child: lets go of the parent's files. */
void weft_journal_forget(void);

/* An empty chunk: in the .live file if possible, else private. A forked child inherits neither.
 * NULL without memory. */
struct weft_chunk *weft_journal_add_slot(bool *mapped);
/* Gives an empty chunk to a new stream. */
void weft_journal_start_stream(struct weft_chunk *chunk, uint32_t stream, uint64_t ticks);

/* Appends a chunk to the log as it stands. The first failure is reported. */
bool weft_journal_append(struct weft_chunk *chunk);
/* Appends the chunk and makes it its stream's next one, starting at `ticks`. A failure keeps it. */
bool weft_journal_flush(struct weft_chunk *chunk, uint64_t ticks);

/* Appends a chunk that the next change to the journal takes away again. */
void weft_journal_append_tentatively(struct weft_chunk *chunk);
void weft_journal_retract(void);
