/* The states and events that MPE's own MPI wrappers log. It defines them only when a run ends well.
 */
#pragma once

#include "archive/model.h"

/* State n has the events 2n and 2n + 1. The caller frees the name; NULL if it is not known. */
char *weft_clog2_known_state(int32_t id);
const char *weft_clog2_known_event(int32_t id);
