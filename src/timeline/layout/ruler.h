/* The ticks of a time axis. */
#pragma once

#include <glib.h>
#include <stdint.h>

enum {
	WEFT_TICK_TEXT = 32
};

struct weft_tick {
	int64_t time;
	char label[WEFT_TICK_TEXT];
};

struct weft_ruler {
	GArray *ticks; /* of struct weft_tick; the caller frees it */
	/* Empty, or the time from which the labels count, where whole times would be too long. */
	char origin[WEFT_TICK_TEXT];
};

/* Steps are 1, 2 or 5 times a power of ten nanoseconds, with room for each label. */
struct weft_ruler weft_ruler_lay_out(int64_t from, int64_t to, uint32_t columns);
