/* The state of the recording process, and the one lock that guards all but a thread's own chunk. */
#pragma once

#include "journal/chunk.h"

#include <limits.h>
#include <stdatomic.h>
#include <stdbool.h>

enum weft_process_state {
	WEFT_UNDECIDED,
	WEFT_OFF,
	WEFT_ON,
};

struct weft_process {
	_Atomic enum weft_process_state state;
	atomic_bool exiting;
	bool may_map; /* whether buffers may lie in a file, if its file system is fit for that */
	bool forked;
	uint32_t pid;
	uint32_t parent_pid;
	struct weft_clock_sample start;
	char folder[PATH_MAX];
};

extern struct weft_process weft_process __attribute__((visibility("hidden")));

struct weft_guard {
	uint64_t signals;
	int error;
};

/* The holder has all signals blocked and calls no code of the program or the loader, so the lock
 * can be taken anywhere. It is not recursive. Unlocking restores errno. */
struct weft_guard weft_process_lock(void);
void weft_process_unlock(struct weft_guard guard);

/* Whether this is a child of vfork, which runs in its parent's memory. Needs no lock. */
bool weft_process_is_borrowed(void);
