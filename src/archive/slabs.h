/* Holds messages back, and passes them on in slabs of time. Among many processes the matcher finds
 * them a long stretch of one channel after another. Written so, every block would span much of the
 * run, and a short window would need them all. */
#pragma once

#include "archive/message_writer.h"

struct weft_slabs {
	struct weft_message_writer *writer;
	struct weft_message *held;
	uint32_t count, capacity; /* 0 where nothing needs holding */
};

/* `spread` is about how many messages come before the same time comes round again. */
struct weft_slabs weft_slabs_open(struct weft_message_writer *writer, uint64_t spread);
void weft_slabs_close(struct weft_slabs *slabs);

void weft_slabs_flush(struct weft_slabs *slabs);

static inline void weft_slabs_add(struct weft_slabs *slabs, const struct weft_message *message)
{
	if (slabs->capacity == 0) {
		weft_message_write(slabs->writer, message);
		return;
	}
	slabs->held[slabs->count++] = *message;
	if (slabs->count == slabs->capacity)
		weft_slabs_flush(slabs);
}
