/* Picks and loads the probe for the MPI library that the process really uses. */
#pragma once

#include "probes/mpi/binding.h"

/* `member` is the address of something in that library. Returns the attached probe, or NULL after
 * telling the user why there is none. */
const struct weft_mpi_probe *weft_shim_load_probe(const void *member);

/* Tells the user, once, that `what` is not recorded from `member`'s library, and the remedy. */
void weft_shim_ask_for_probe(const char *what, const void *member);
