/* What locations and call sites are called in tables. */
#pragma once

#include "archive/archive.h"

/* Every text that it gives lives until it is freed, and equal texts have one address. Any number
 * of threads may use it at once. */
struct weft_names;

struct weft_names *weft_names_new(const struct weft_archive *archive);
void weft_names_free(struct weft_names *names);

/* Puts its parent's name before that of each location that shares its own with another. */
void weft_names_tell_apart(struct weft_names *names);

/* "rank 3", "rank 3 thread 1", "rank 0 of job 1", "process 2 (NAME)" where there is no rank, or a
 * container's own name. A first thread is called as its process is. NULL for WEFT_NONE. */
const char *weft_names_location(const struct weft_names *names, uint32_t location);

/* "FILE:LINE", else "MODULE+0xADDRESS". NULL for WEFT_NONE. */
const char *weft_names_site(struct weft_names *names, uint32_t site);

/* A thread's process; any other location, or WEFT_NONE, as it is. */
uint32_t weft_location_process(const struct weft_archive *archive, uint32_t location);

/* The function that a site lies in. NULL where that is unknown, or for WEFT_NONE. */
const char *weft_site_function(const struct weft_archive *archive, uint32_t site);
