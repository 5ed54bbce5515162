/* Maps each process's ticks to the time of the trace. */
#pragma once

#include "formats/journal/journal.h"

/* Shared by the processes that read one clock, so that no error comes between them. */
struct weft_host_clock {
	uint64_t origin_ticks;
	double origin_time; /* in the archive's ticks, plus the half that rounds */
	double scale;
};

struct weft_clocks {
	GPtrArray *hosts;
	int64_t tick_ns;
	int64_t wall_time_ns; /* at time 0, when the first process started */
};

/* Sets each journal's clock. All must have their process definition. */
struct weft_clocks weft_clocks_fit(const GPtrArray *journals);
void weft_clocks_clear(struct weft_clocks *clocks);

static inline int64_t weft_host_clock_time(const struct weft_host_clock *clock, uint64_t ticks)
{
	return (int64_t)((double)(int64_t)(ticks - clock->origin_ticks) * clock->scale +
			 clock->origin_time);
}

/* The step in whole nanoseconds by which a counter advances, or 1 if it is finer or irregular. */
int64_t weft_clock_step(const uint16_t samples[WEFT_STEP_SAMPLES], double ns_per_tick);
