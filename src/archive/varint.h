/* Signed integers in as few bytes as their size needs: zigzag, then seven bits to a byte. */
#pragma once

#include <stdint.h>

enum {
	WEFT_VARINT_MAX = 10
};

static inline uint8_t *weft_varint_put(uint8_t *next, int64_t value)
{
	uint64_t bits = (uint64_t)value << 1 ^ (uint64_t)(value >> 63);

	for (; __builtin_expect(bits >= 0x80, 0); bits >>= 7)
		*next++ = (uint8_t)(bits | 0x80);
	*next++ = (uint8_t)bits;
	return next;
}

/* Reads at most WEFT_VARINT_MAX bytes, so a buffer with that much slack can be checked afterwards.
 */
static inline int64_t weft_varint_get(const uint8_t **next)
{
	uint8_t byte = *(*next)++;
	uint64_t bits = byte & 0x7f;

	for (unsigned shift = 7; __builtin_expect(byte & 0x80, 0) && shift < 64; shift += 7) {
		byte = *(*next)++;
		bits |= (uint64_t)(byte & 0x7f) << shift;
	}
	return (int64_t)(bits >> 1 ^ -(bits & 1));
}
