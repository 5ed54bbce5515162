/* Opens a trace of any kind, told by its content, as an archive. */
#pragma once

#include "archive/archive.h"

/* Packs a folder of journals first. Close the result with weft_archive_close(). */
struct weft_archive *weft_trace_open(const char *path, GError **error);
