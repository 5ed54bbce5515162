/* The environment that makes a command, and whatever it starts, record itself. */
#pragma once

#include "archive/error.h"

struct weft_preload {
	char *objects;     /* a value for LD_PRELOAD */
	char *search_path; /* a folder that LD_LIBRARY_PATH must hold, or NULL */
};

/* `probes` is as for weft_probes_choose(). Clear `preload` in either case. */
bool weft_preload_init(struct weft_preload *preload, const char *probes, GError **error);
void weft_preload_clear(struct weft_preload *preload);

/* Changes this process's environment, keeping what the user put there. `folder` is absolute. */
void weft_environment_set(const struct weft_preload *preload, const char *folder);

/* Adds our objects where the first `count` words set LD_PRELOAD for the application, as do
 * `env LD_PRELOAD=A`, `-x LD_PRELOAD=A` and `-genv LD_PRELOAD A`. Words are replaced and freed. */
void weft_preload_keep(const struct weft_preload *preload, char **command, int count);
