/* Unaligned numbers of 1 to 8 bytes, in either byte order. Needs libc alone. */
#pragma once

#include <endian.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

static inline uint64_t weft_load(const void *bytes, size_t size, bool big_endian)
{
	uint64_t value = 0;

	memcpy(&value, bytes, size);
	return big_endian ? be64toh(value) >> (64 - 8 * size) : le64toh(value);
}

static inline void weft_store(void *bytes, size_t size, bool big_endian, uint64_t value)
{
	value = big_endian ? htobe64(value << (64 - 8 * size)) : htole64(value);
	memcpy(bytes, &value, size);
}
