/* Runs a command as if nothing stood between it and whoever started us. */
#pragma once

#include "archive/error.h"

/* Gives the command our descriptors, signal dispositions and mask, sees that each signal meant to
 * end or notify it arrives once, and waits. `status` is as from waitpid(). Fails only if the
 * command did not start. Call it before there are other threads.
 *
 * Afterwards such signals stay blocked, but for the terminal's, so that a job's last SIGTERM does
 * not cut the packing short.
 *
 * `look` is called now and then while it waits. */
bool weft_child_run(char *const *command, void (*look)(void *context), void *context, int *status,
		    GError **error);

/* Returns the exit status in `status`, or dies by the signal in it. */
int weft_child_imitate(int status);
