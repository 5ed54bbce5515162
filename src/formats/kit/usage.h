/* Tells a writer which locations need a place in its file. */
#pragma once

#include "archive/archive.h"

/* For each location, whether it has a track or any record, or is the end of a message or a
 * collective. The caller frees it. NULL on failure. */
bool *weft_locations_in_use(const struct weft_archive *archive, GError **error);

/* For each location, the process that it is or lies in, or WEFT_NONE. The caller frees it. */
uint32_t *weft_locations_processes(const struct weft_archive *archive);
