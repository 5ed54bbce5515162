/* Finds the call behind a return address. The two can lie apart: a compiler turns a function's last
 * call into a jump, and the callee then returns to that function's caller. */
#pragma once

#include "symbols/module.h"

/* The source of the call to `callee` that returned to `return_address`. */
struct weft_source weft_module_find_call(struct weft_module *module, uint64_t return_address,
					 const char *callee);

/* The source of the tail call by which `target` reached `callee`. Unless just one line can have
 * done that, it is the target's name alone. */
struct weft_source weft_module_find_tail_call(struct weft_module *module,
					      struct weft_call_target target, const char *callee);
