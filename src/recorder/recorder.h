/* What the recorder offers a probe besides events. Nothing here changes errno, calls the program's
 * allocator or is a cancellation point. */
#pragma once

#include "journal/definitions.h"
#include "recorder/export.h"

#include <stdatomic.h>
#include <stdbool.h>

extern WEFT_EXPORT atomic_bool weft_paused;

/* Set for good once the process's rank is known not to be among those to record. Its events are
 * then dropped, so a probe should skip all but what leads to its RANK and FINALIZED definitions. */
extern WEFT_EXPORT atomic_bool weft_excluded;

/* Whether this process runs under `weft record`. Valid before constructors have run. */
WEFT_EXPORT bool weft_recorder_enabled(void);

/* The id of a name, for a shape's head. Ids survive a fork. A known name takes no lock. */
WEFT_EXPORT uint32_t weft_name_intern(const char *text);

/* The same, with this bit added where the user's patterns leave the name out. */
#define WEFT_NAME_FILTERED 0x80000000U
WEFT_EXPORT uint32_t weft_name_select(const char *text);

/* Adds a definition, opening the journal if need be. `fields` and `text` may be NULL. */
WEFT_EXPORT void weft_define(enum weft_definition_type type, const void *fields, size_t size,
			     const char *text);

/* Tells the user what the trace will lack: on standard error and as a note in the trace. */
WEFT_EXPORT void weft_recorder_complain(const char *format, ...)
	__attribute__((format(printf, 1, 2)));
