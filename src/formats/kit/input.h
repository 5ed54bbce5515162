/* A file being read, gzipped or not. */
#pragma once

#include "archive/error.h"

enum {
	WEFT_HEAD_SIZE = 64 * 1024,
	WEFT_LONGEST_LINE = 16 << 20,
	/* This many bytes after a line's NUL may be loaded, by a reader that takes several at once.
	 */
	WEFT_LINE_SLACK = 8,
};

/* The size of the byte-order mark that a text begins with, or 0. */
size_t weft_mark_size(const char *text);

struct weft_input {
	const char *path;
	/* The first bytes of the content, with a NUL after them. */
	const char *head;
	size_t head_size;
	bool gzipped;
	bool cut_short;  /* the compressed data has turned out to end too early */
	uint64_t line;   /* the number of the one given last */
	bool line_ended; /* by a newline, and not by the end of the file */
};

/* `path` must outlive it, and may be a pipe. */
struct weft_input *weft_input_open(const char *path, GError **error);
void weft_input_close(struct weft_input *input);

void weft_input_rewind(struct weft_input *input);

/* Returns how many bytes it gave, fewer than `size` only at the end; or -1. */
int64_t weft_input_read(struct weft_input *input, void *bytes, size_t size, GError **error);

/* The next line without its LF or CRLF, or the file's byte-order mark. It ends with a NUL, may be
 * changed, and is valid until the next. NULL at the end, and on failure. Do not mix with reads. */
char *weft_input_line(struct weft_input *input, size_t *length, GError **error);

/* A descriptor for weft_read_at() on the whole content, which stays the input's; or -1. */
int weft_input_plain(struct weft_input *input, uint64_t *size, GError **error);

/* Fails with "PATH:LINE: " before the message. */
bool weft_input_fail(const struct weft_input *input, GError **error, const char *format, ...)
	G_GNUC_PRINTF(3, 4);
