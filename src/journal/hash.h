/* FNV-1a, for identities that are compared and never looked up. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#define WEFT_HASH_START 0xcbf29ce484222325U

static inline uint64_t weft_hash(uint64_t hash, const void *data, size_t size)
{
	for (size_t i = 0; i < size; i++)
		hash = (hash ^ ((const unsigned char *)data)[i]) * 0x100000001b3U;
	return hash;
}
