/* Follows a process's windows and files, and attaches what a call did with them to its span. */
#pragma once

#include "formats/journal/call.h"

struct weft_accesses {
	struct weft_builder *builder;
	GHashTable *windows, *files; /* by handle */
	GHashTable *streams;         /* of attributes, by track */
	uint32_t keys[8];
};

void weft_accesses_init(struct weft_accesses *accesses, struct weft_builder *builder);
void weft_accesses_clear(struct weft_accesses *accesses);

/* After lost events, any handle may have changed its meaning. */
void weft_accesses_forget(struct weft_accesses *accesses);

/* Takes the words of a WEFT_MPI_WINDOW event. */
void weft_accesses_add_window(struct weft_accesses *accesses, struct weft_memberships *memberships,
			      const uint64_t *words);
void weft_accesses_add_file(struct weft_accesses *accesses, uint64_t handle, const char *path);

/* For an ACCESS, SYNC or IO event. Returns what is to be attached, or NULL. */
struct weft_access *weft_access_begin(struct weft_accesses *accesses,
				      const struct weft_call_state *call,
				      const struct weft_shape *shape);

/* Gives the bytes that a read or a write moved. */
void weft_access_moved(struct weft_access *access, uint64_t bytes);

/* Attaches it, unless it was void, and frees it. */
void weft_access_end(struct weft_accesses *accesses, struct weft_access *access, bool is_void);
