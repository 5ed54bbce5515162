/* Runs independent tasks on all the cores that the process may use. */
#pragma once

#include "archive/error.h"

typedef bool weft_task(void *context, uint32_t index, GError **error);

/* Runs tasks 0 to count - 1, starting them in that order. The first failure stops the rest. */
bool weft_parallel_for(uint32_t count, weft_task *task, void *context, GError **error);

uint32_t weft_core_count(void);
