#include "archive/slabs.h"

enum {
	SLAB_MESSAGES = 2048, /* half a block */
	LEAST_SPREAD = 2 * SLAB_MESSAGES,
	MOST_HELD = 1 << 17,
	MOST_SLABS = MOST_HELD / SLAB_MESSAGES,
};

struct weft_slabs weft_slabs_open(struct weft_message_writer *writer, uint64_t spread)
{
	uint32_t capacity = spread < LEAST_SPREAD ? 0 : (uint32_t)MIN(4 * spread, MOST_HELD);

	return (struct weft_slabs){writer, g_new(struct weft_message, capacity), 0, capacity};
}

/* A stable counting sort. Within a slab the channels stay together, which keeps the rows small. */
void weft_slabs_flush(struct weft_slabs *slabs)
{
	const struct weft_message *held = slabs->held;
	uint32_t count = slabs->count, starts[MOST_SLABS + 2] = {0};
	g_autofree uint8_t *slab_of = g_malloc(count);
	g_autofree uint32_t *order = g_new0(uint32_t, count);
	int64_t first = INT64_MAX, last = INT64_MIN;

	for (uint32_t i = 0; i < count; i++) {
		first = MIN(first, held[i].send_time);
		last = MAX(last, held[i].send_time);
	}

	uint32_t slab_count = count / SLAB_MESSAGES;
	double per_tick = slab_count / ((double)last - (double)first + 1);

	for (uint32_t i = 0; i < count; i++) {
		slab_of[i] = (uint8_t)(((double)held[i].send_time - (double)first) * per_tick);
		starts[slab_of[i] + 1]++;
	}
	for (uint32_t slab = 0; slab < MOST_SLABS; slab++)
		starts[slab + 1] += starts[slab];
	for (uint32_t i = 0; i < count; i++)
		order[starts[slab_of[i]]++] = i;
	for (uint32_t i = 0; i < count; i++)
		weft_message_write(slabs->writer, &held[order[i]]);
	slabs->count = 0;
}

void weft_slabs_close(struct weft_slabs *slabs)
{
	if (slabs->count > 0)
		weft_slabs_flush(slabs);
	g_clear_pointer(&slabs->held, g_free);
}
