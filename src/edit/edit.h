/* Makes traces from traces. Each writes the format that its output's name ends in, and returns the
 * weft_losses, or NULL on failure with nothing left behind. */
#pragma once

#include "analysis/selection.h"

/* Keeps a window of time and some ranks, and clips what is open at its edges. */
GArray *weft_cut(const struct weft_archive *archive, const struct weft_selection *selection,
		 const char *path, GError **error);

/* Puts traces side by side, each with its own times and as jobs of its own. `names` are their
 * paths. */
GArray *weft_merge(struct weft_archive *const *archives, char *const *names, size_t count,
		   const char *path, GError **error);

/* Writes an archive into `folder` for each trace that was merged or, `by_rank`, for each process.
 * No file is overwritten. Adds their paths to `written`. */
GArray *weft_split(const struct weft_archive *archive, bool by_rank, const char *folder,
		   GPtrArray *written, GError **error);
