/* Makes an archive of a run's journals. */
#pragma once

#include "formats/journal/watch.h"

/* There is one journal at least. */
bool weft_journals_import(const GPtrArray *journals, const struct weft_run_outcome *outcome,
			  const char *path, GError **error);
