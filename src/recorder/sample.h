/* Relates the recorder's clock to the system's. */
#pragma once

#include "journal/definitions.h"

void weft_clock_choose(void);
struct weft_clock_sample weft_clock_sample(void);
void weft_clock_sample_steps(uint16_t steps[WEFT_STEP_SAMPLES]);

/* Gives the chunk a new sample, and returns it. One thread at a time may do so. */
struct weft_clock_sample weft_clock_stamp(struct weft_chunk *chunk);

/* Roughly how many ticks make up a time, judged from two samples. */
uint64_t weft_clock_ticks_in(uint64_t nanoseconds, struct weft_clock_sample early,
			     struct weft_clock_sample late);
