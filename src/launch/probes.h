/* The probes that this build has, and where they lie. */
#pragma once

#include "archive/error.h"

/* The folder of the objects to preload, found from the running binary. Free it with g_free(). */
char *weft_probes_folder(GError **error);

/* Reads a list like "mpi,io", where NULL means the default ones, and gives the names of the files
 * to preload from `folder`. Free them with g_strfreev(). */
char **weft_probes_choose(const char *list, const char *folder, GError **error);
