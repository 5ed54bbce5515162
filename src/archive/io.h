/* Whole reads and writes at an offset, so that threads can share a descriptor. */
#pragma once

#include "archive/error.h"

/* On failure errno says why: ENODATA where the file ends too early. */
bool weft_read_at(int fd, void *bytes, size_t size, uint64_t offset);
bool weft_write_at(int fd, const void *bytes, size_t size, uint64_t offset);

/* Opens a file with no name, beside `path` or, if that is NULL, in $TMPDIR. Returns -1 on failure.
 */
int weft_scratch_open(const char *path, GError **error);

/* What to call such a file in a message. */
const char *weft_scratch_place(const char *path);
