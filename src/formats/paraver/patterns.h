/* Which MPI functions are collectives, told by name. */
#pragma once

#include <stdint.h>

/* Returns an `enum weft_pattern`, or WEFT_NONE. */
uint32_t weft_prv_pattern_of(const char *function);
