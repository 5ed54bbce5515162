/* The table of names, beyond weft_name_intern(). */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/* The ids from 1 up to these exist, and are in the journal. */
extern _Atomic uint32_t weft_names_known __attribute__((visibility("hidden")));
extern _Atomic uint32_t weft_names_defined __attribute__((visibility("hidden")));

/* Adds the names that the open journal lacks. The caller holds the lock. */
bool weft_names_define(void);
/* In a forked child, whose journal starts without names. */
void weft_names_forget(void);
