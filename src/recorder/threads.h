/* The lives of threads: each has a stream and a slot, which a later thread reuses. The caller holds
 * the lock. */
#pragma once

#include "recorder/thread.h"

void weft_threads_prepare(void);

/* Gives the calling thread a new stream. */
bool weft_threads_attach(struct weft_thread *thread);

/* Makes every thread take the slow path and spell out its shapes again. */
void weft_threads_invalidate(void);

/* Puts all events so far where they outlive the process. `lost` counts those that could not be
 * kept; false if even their number is unknown. */
bool weft_threads_persist(uint64_t *lost);

/* In a forked child: drops the parent's threads, and readies the one that forked. */
void weft_threads_forget(void);
void weft_threads_survive_fork(bool needs_wiping);
