/* The journals of one trace folder. */
#pragma once

#include "formats/journal/journal.h"

/* Returns the weft_journals under `folder`, in order of their paths; perhaps none. */
GPtrArray *weft_run_open(const char *folder, GError **error);

/* Changes whenever a journal does. The caller frees it. */
char *weft_run_fingerprint(const GPtrArray *journals);
