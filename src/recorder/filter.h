/* The filters that the user asked for. The caller holds the lock. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

void weft_filter_read(void);
/* Needs no lock once the filters are read. */
bool weft_filter_rejects(const char *name);

/* For a journal that has just opened. `launch_rank` may be -1. */
void weft_filter_define(int32_t launch_rank);
/* Applies the list of ranks, unless the launcher's rank has settled that. */
void weft_filter_learn_rank(int32_t rank);
