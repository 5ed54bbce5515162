/* Maps each process's ticks to the time of the trace. */
#pragma once

#include "archive/clocks/align.h"
#include "formats/journal/journal.h"

/* Shared by the processes that read one clock, so that no error comes between them. */
struct weft_host_clock {
	uint64_t origin_ticks;
	double origin_time; /* in the archive's ticks, plus the half that rounds */
	double scale;
	struct weft_repair repair; /* in the archive's ticks too */
	uint32_t index;
};

struct weft_clocks {
	GPtrArray *hosts;
	int64_t tick_ns;
	int64_t wall_time_ns; /* at time 0, when the first process started */
	int64_t error_ns;
};

/* Sets each journal's clock. All must have their process definition. */
struct weft_clocks weft_clocks_fit(const GPtrArray *journals);
void weft_clocks_clear(struct weft_clocks *clocks);

/* Corrects the clocks by the traffic of a survey that was made with them. */
bool weft_clocks_correct(struct weft_clocks *clocks, const GPtrArray *journals,
			 const struct weft_archive *survey, GError **error);

static inline int64_t weft_host_clock_time(const struct weft_host_clock *clock, uint64_t ticks)
{
	double time =
		(double)(int64_t)(ticks - clock->origin_ticks) * clock->scale + clock->origin_time;

	return (int64_t)(G_LIKELY(!clock->repair.knots)
				 ? time
				 : time + weft_repair_at(&clock->repair, time));
}

static inline int64_t weft_journal_start(const struct weft_journal *journal)
{
	return weft_host_clock_time(journal->clock, journal->process->start.ticks);
}

/* The step in whole nanoseconds by which a counter advances, or 1 if it is finer or irregular. */
int64_t weft_clock_step(const uint16_t samples[WEFT_STEP_SAMPLES], double ns_per_tick);
