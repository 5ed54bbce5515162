/* Tells the questions that mpi4py asks for itself from the calls that a script made through it. */
#pragma once

#include "symbols/module.h"

/* False where in doubt. */
bool weft_mpi4py_calls_for_itself(struct weft_module *module, uint64_t return_address,
				  const char *callee);
