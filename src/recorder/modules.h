/* Turns return addresses into call sites that mean something after the process has gone. */
#pragma once

#include <stdint.h>

/* Takes the lock only for code that it has not met. `hint` remembers a thread's last module. */
uint64_t weft_modules_locate(uint64_t address, uint32_t *hint);

/* Makes the executable module 1, since packing needs it even if no call returns into it. The caller
 * holds the lock. */
void weft_modules_define_program(void);
/* A library was unloaded, so any address may come to mean another. The caller holds the lock. */
void weft_modules_doubt(void);
/* In a forked child, whose journal starts without modules. */
void weft_modules_forget(void);
