#include "journal/chunk.h"

#include <string.h>

enum {
	LANES = 4
};

static uint64_t stir(uint64_t state, uint64_t value)
{
	state = (state ^ value) * 0x9e3779b97f4a7c15U;
	return state ^ (state >> 29);
}

/* Fletcher sums in independent lanes, which compilers turn into vector adds: the recorder pays for
 * this on every byte, and has only libc. */
uint64_t weft_chunk_checksum(const struct weft_chunk *chunk)
{
	const unsigned char *next = (const unsigned char *)&chunk->stream;
	const unsigned char *end = (const unsigned char *)chunk->data + chunk->size;
	uint64_t sums[LANES] = {0}, weighted[LANES] = {0}, words[LANES];
	uint64_t state = chunk->size;

	for (; (size_t)(end - next) >= sizeof words; next += sizeof words) {
		memcpy(words, next, sizeof words);
		for (int lane = 0; lane < LANES; lane++) {
			sums[lane] += words[lane];
			weighted[lane] += sums[lane];
		}
	}
	for (int lane = 0; lane < LANES; lane++)
		state = stir(stir(state, sums[lane]), weighted[lane]);
	for (; next < end; next++)
		state = stir(state, *next);
	return state;
}
