/* The OTF2 library's failures, as GErrors. It would print them, a line for each of its layers. */
#pragma once

#include "archive/error.h"

#include <otf2/otf2.h>

/* Call before the library, on each thread. Forgets that thread's earlier failures. */
void weft_otf2_listen(void);

/* Whether the library has reported a failure on this thread. It does not return them all. */
bool weft_otf2_has_failed(void);

/* Fails with "cannot VERB PATH: " and the first cause that was reported. */
bool weft_otf2_fail(GError **error, const char *verb, const char *path);

/* Or NULL. */
OTF2_Reader *weft_otf2_open(const char *anchor, GError **error);

/* Ids often differ in their high half alone, which older GLibs do not hash. */
static inline guint weft_otf2_hash_id(const void *id)
{
	return (guint)(*(const uint64_t *)id * 0x9e3779b97f4a7c15U >> 32);
}
