/* The program's callbacks run inside the library's calls, but what they do is the program's. */
#pragma once

#include "probes/mpi/binding.h"

/* A function to register in the place of `callback`, which calls it with the guard lifted. It suits
 * any callback with up to eight integer or pointer arguments. */
weft_mpi_code weft_mpi_callback_wrap(weft_mpi_code callback);

/* The site of a call made in `callback`. A tail call returns to the probe, which is no use to the
 * reader of a trace, so the callback's start stands in for it. */
const void *weft_mpi_callback_site(weft_mpi_code callback, const void *site);
