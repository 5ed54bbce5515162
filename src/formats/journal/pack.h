/* Turns a trace folder into an archive. */
#pragma once

#include "archive/archive.h"
#include "formats/journal/watch.h"

/* Opens the folder's archive, packing the journals if there is none. Once the run is over the
 * archive replaces them; until then, or in a read-only folder, they stay as they are. Any number of
 * processes may call this at once. With an `outcome` the run counts as over, but for processes that
 * are seen to live. Fails with WEFT_ERROR_EMPTY where no process left a journal. */
struct weft_archive *weft_folder_open(const char *path, const struct weft_run_outcome *outcome,
				      GError **error);

/* Whether `weft record` made it. */
bool weft_folder_is_trace(const char *path);
