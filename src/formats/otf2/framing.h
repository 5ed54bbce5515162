/* Finds how much of an OTF2 file can be given to the library. The library does not notice that a
 * file is cut short, but goes on through whatever its buffer held before; it trusts counts; and it
 * ends the process on a value of an unknown type. */
#pragma once

#include "archive/error.h"

enum weft_otf2_file {
	WEFT_OTF2_GLOBAL_DEFINITIONS,
	WEFT_OTF2_LOCAL_DEFINITIONS,
	WEFT_OTF2_EVENTS,
};

enum weft_otf2_state {
	WEFT_OTF2_WHOLE,
	WEFT_OTF2_MISSING,
	WEFT_OTF2_CUT,
	WEFT_OTF2_DAMAGED,
	WEFT_OTF2_STATES,
};

struct weft_otf2_extent {
	enum weft_otf2_state state;
	uint64_t records; /* the sound ones at the start */
	uint64_t bytes;   /* up to their end */
	/* What is among them. */
	bool has_calls, has_mpi, has_windows, has_mappings;
};

struct weft_otf2_anchor {
	uint64_t event_chunk, definition_chunk; /* in bytes */
};

/* These look at the first bytes of a file. A part is any file of an archive. */
bool weft_otf2_is_part(const char *head, size_t size);
bool weft_otf2_is_anchor(const char *head, size_t size);

/* Returns NULL, or what is wrong with it. */
const char *weft_otf2_anchor_check(const char *bytes, size_t size, struct weft_otf2_anchor *anchor);

/* Fails only if the file is there and cannot be read. */
bool weft_otf2_measure(const char *path, enum weft_otf2_file kind, uint64_t chunk_size,
		       struct weft_otf2_extent *extent, GError **error);
