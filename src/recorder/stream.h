/* The chunks of a thread's stream. Unless it says otherwise, a function's caller holds the lock. */
#pragma once

#include "recorder/thread.h"

enum {
	/* A shape, a time and an event with three operands. */
	WEFT_LONGEST_EVENT = 1 + 2 * WEFT_MAX_SHAPE_WORDS + 3 + 4,
	/* An event may start below this word of a chunk. What is left holds the thread's end. */
	WEFT_EVENT_WORDS = WEFT_CHUNK_CAPACITY / sizeof(uint32_t) - 2 * WEFT_LONGEST_EVENT,
};

void weft_stream_start(struct weft_thread *thread, uint32_t stream);
/* For the calling thread or one that has ended. A failure keeps the chunk. */
bool weft_stream_flush(struct weft_thread *thread);
/* Adds the thread's end, and flushes. */
bool weft_stream_end(struct weft_thread *thread);
/* Makes the events so far outlive the process. The thread may be recording meanwhile. */
bool weft_stream_persist(struct weft_thread *thread);

/* How many events would go with the chunk, or have gone since it filled up. */
uint64_t weft_stream_unwritten(const struct weft_thread *thread);

/* These are for the thread itself, and need no lock. */
void weft_stream_forget_shapes(struct weft_thread *thread);
/* Takes up a chunk whose writer a signal handler left by longjmp. */
void weft_stream_repair(struct weft_thread *thread);
/* Appends an event that is known to have room. */
void weft_stream_write(struct weft_thread *thread, uint64_t ticks, const uint64_t *shape,
		       unsigned words, uint64_t operands);
