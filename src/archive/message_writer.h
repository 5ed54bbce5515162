/* Writes paired messages, and the random samples of them that pictures draw from. */
#pragma once

#include "archive/stream.h"

enum {
	WEFT_THINNINGS = 6
};

struct weft_message_writer {
	struct weft_stream levels[WEFT_THINNINGS];
	uint64_t random;
};

/* Any number may be open at once; give them different seeds. */
struct weft_message_writer weft_message_writer_open(struct weft_output *output, uint32_t seed);
void weft_message_writer_close(struct weft_message_writer *writer);

static inline void weft_message_write(struct weft_message_writer *writer,
				      const struct weft_message *message)
{
	/* Knuth's generator, of which only the high bits are good. Taking every 64th message
	 * instead would fall in step with the program's own loops. */
	writer->random = writer->random * 6364136223846793005U + 1442695040888963407U;
	*weft_stream_add(&writer->levels[0], struct weft_message) = *message;

	uint64_t chance = UINT64_MAX / WEFT_THINNING;

	for (int i = 1; i < WEFT_THINNINGS && writer->random < chance; i++, chance /= WEFT_THINNING)
		*weft_stream_add(&writer->levels[i], struct weft_message) = *message;
}
