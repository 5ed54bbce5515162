/* Gives the bytes of a binary file by their offsets. It is quick when they mostly rise. */
#pragma once

#include "formats/kit/input.h"

struct weft_window {
	const char *path;
	int fd;
	uint64_t size; /* of the file */
	uint64_t start, end;
	uint8_t *bytes;
	GError *error; /* the first */
};

bool weft_window_open(struct weft_window *window, struct weft_input *input, GError **error);

/* Fails if a read did, or if weft_window_fail() was called. */
bool weft_window_close(struct weft_window *window, GError **error);

const uint8_t *weft_window_move(struct weft_window *window, uint64_t offset, size_t size);

/* Valid until the next call. NULL if the file ends too early, and after any failure. The caller
 * bounds `size`. */
static inline const uint8_t *weft_window_at(struct weft_window *window, uint64_t offset,
					    size_t size)
{
	if (G_LIKELY(offset >= window->start && offset < window->end &&
		     size <= window->end - offset))
		return window->bytes + (offset - window->start);
	return weft_window_move(window, offset, size);
}

/* Keeps a failure, with "PATH: byte OFFSET: " before the message. Returns false. */
bool weft_window_fail(struct weft_window *window, uint64_t offset, const char *format, ...)
	G_GNUC_PRINTF(3, 4);
