/* Tables of indices. */
#pragma once

#include <glib.h>
#include <stdint.h>
#include <string.h>

/* `count` of them and a spare one, all WEFT_NONE. Free them with g_free(). */
static inline uint32_t *weft_indices_new(uint32_t count)
{
	return memset(g_new(uint32_t, count + 1), 0xff, (count + 1) * sizeof(uint32_t));
}
