/* What `weft record` says on standard error about the trace that it leaves. */
#pragma once

#include "archive/archive.h"

/* `name` is the trace's, as the user would write it. */
void weft_summary_print(const struct weft_archive *archive, const char *name);

/* "weft SUBCOMMAND NAME" for a shell, with weft named as it was started. Free it with g_free(). */
char *weft_summary_command(const char *subcommand, const char *name);
