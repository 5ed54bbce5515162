/* Makes an archive of a run's journals. */
#pragma once

#include "formats/journal/journal.h"

/* There is one journal at least. `signal` is the one that ended the recorded command, or 0. */
bool weft_journals_import(const GPtrArray *journals, int signal, const char *path, GError **error);
