/* Sorts a run's processes into MPI worlds. */
#pragma once

#include "formats/journal/journal.h"

/* Sets each journal's job and world rank, and orders them so, with those of no world last. Returns
 * each job's size.  */
GArray *weft_jobs_assign(GPtrArray *journals);

/* Says which ranks left no journal, or gives NULL. The caller frees it. */
char *weft_jobs_describe_missing(const GPtrArray *journals, const GArray *sizes);
