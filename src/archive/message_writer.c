#include "archive/message_writer.h"

struct weft_message_writer weft_message_writer_open(struct weft_output *output, uint32_t seed)
{
	struct weft_message_writer writer = {.random = seed};

	for (uint32_t i = 0; i < WEFT_THINNINGS; i++)
		writer.levels[i] = weft_stream_open(output, WEFT_MESSAGES, i);
	return writer;
}

void weft_message_writer_close(struct weft_message_writer *writer)
{
	for (int i = 0; i < WEFT_THINNINGS; i++)
		weft_stream_close(&writer->levels[i]);
}
