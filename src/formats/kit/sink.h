/* A file being written, which appears whole or not at all. A name that ends in .gz is gzipped. */
#pragma once

#include "archive/error.h"
#include "text/encode.h"

enum {
	WEFT_SINK_PIECE = 256 * 1024
};

struct weft_sink {
	GString *out;     /* append to it with text/encode.h, and drain it after each record */
	uint64_t drained; /* bytes that have left it */
};

struct weft_sink *weft_sink_open(const char *path, GError **error);

/* Removes the file unless it was committed. */
void weft_sink_free(struct weft_sink *sink);

/* A failure is kept for the commit. */
void weft_sink_flush(struct weft_sink *sink);

static inline void weft_sink_drain(struct weft_sink *sink)
{
	if (G_UNLIKELY(sink->out->len >= WEFT_SINK_PIECE))
		weft_sink_flush(sink);
}

static inline uint64_t weft_sink_offset(const struct weft_sink *sink)
{
	return sink->drained + sink->out->len;
}

/* Overwrites bytes that were appended earlier. */
void weft_sink_patch(struct weft_sink *sink, uint64_t offset, const void *bytes, size_t size);

bool weft_sink_commit(struct weft_sink *sink, GError **error);
