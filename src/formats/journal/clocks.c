#include "formats/journal/clocks.h"

#include <math.h>

enum {
	COARSEST_STEP_NS = 100,
	/* Processes whose monotonic clocks stand this far apart are in different time namespaces.
	 */
	NAMESPACE_GAP_NS = 10 * 1000 * 1000,
};

struct host {
	struct weft_host_clock clock;
	const struct weft_process_definition *earliest;
	uint64_t baseline; /* ticks over which the rate was measured */
	double ns_per_tick;
	struct host *other_namespace;
};

static bool steps_by(const uint16_t samples[WEFT_STEP_SAMPLES], double ticks)
{
	/* A step is no whole number of ticks, and a second read within one step gives 1 more. */
	const double tolerance = 1.6;
	uint64_t multiples = 0;

	if (ticks < 5 * tolerance)
		return false;
	for (int i = 0; i < WEFT_STEP_SAMPLES; i++) {
		double steps = round(samples[i] / ticks);

		/* A long one was interrupted, and magnifies the error of the rate. */
		if (steps >= 64)
			continue;
		if (fabs(samples[i] - steps * ticks) > tolerance)
			return false;
		multiples |= UINT64_C(1) << (int)steps;
	}
	/* Neighbouring multiples show that the delays were varied enough to reveal a finer clock.
	 */
	return __builtin_popcountll(multiples & multiples >> 1) >= 4;
}

int64_t weft_clock_step(const uint16_t samples[WEFT_STEP_SAMPLES], double ns_per_tick)
{
	double whole = round(ns_per_tick);

	if (whole >= 2)
		return fabs(ns_per_tick / whole - 1) < 1e-3 && whole < 1e6 ? (int64_t)whole : 1;
	/* A spread spectrum slows the base clock, and so lengthens the step, by up to 1 percent. */
	for (int64_t step = COARSEST_STEP_NS; step > 1; step--)
		for (int stretch = -2; stretch <= 20; stretch++)
			if (steps_by(samples, (double)step * (1 + stretch * 5e-4) / ns_per_tick))
				return step;
	return 1;
}

static int64_t boot_time(const struct weft_process_definition *process)
{
	return process->start.realtime_ns - process->start.monotonic_ns;
}

static struct host *host_of(GHashTable *by_name, GPtrArray *hosts,
			    const struct weft_process_definition *process)
{
	char *name =
		g_strdup_printf("%u %.*s %.*s", process->clock_source, (int)sizeof process->boot_id,
				process->boot_id, (int)sizeof process->host, process->host);
	struct host *first = g_hash_table_lookup(by_name, name), *host = first;

	while (host && process->clock_source == WEFT_CLOCK_MONOTONIC &&
	       llabs(boot_time(host->earliest) - boot_time(process)) > NAMESPACE_GAP_NS)
		host = host->other_namespace;
	if (!host) {
		first = host = g_memdup2(&(struct host){.clock.index = hosts->len,
							.earliest = process,
							.ns_per_tick = 1,
							.other_namespace = first},
					 sizeof *host);
		g_ptr_array_add(hosts, host);
	}
	g_hash_table_insert(by_name, name, first);
	return host;
}

static void learn(struct host *host, const struct weft_journal *journal)
{
	const struct weft_clock_sample *first = &journal->process->start,
				       *last = &journal->chunks.latest;

	if (first->ticks < host->earliest->start.ticks)
		host->earliest = journal->process;
	if (journal->process->clock_source == WEFT_CLOCK_CYCLES &&
	    last->ticks > first->ticks + host->baseline &&
	    last->monotonic_ns > first->monotonic_ns) {
		host->baseline = last->ticks - first->ticks;
		host->ns_per_tick =
			(double)(last->monotonic_ns - first->monotonic_ns) / (double)host->baseline;
	}
}

static int64_t common_divisor(int64_t a, int64_t b)
{
	while (b != 0) {
		int64_t rest = a % b;

		a = b;
		b = rest;
	}
	return a;
}

static void free_host(void *host)
{
	g_free(((struct host *)host)->clock.repair.shifts);
	g_free(host);
}

struct weft_clocks weft_clocks_fit(const GPtrArray *journals)
{
	g_autoptr(GHashTable) by_name =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	struct weft_clocks clocks = {.hosts = g_ptr_array_new_with_free_func(free_host)};

	for (guint i = 0; i < journals->len; i++) {
		struct weft_journal *journal = g_ptr_array_index(journals, i);
		struct host *host = host_of(by_name, clocks.hosts, journal->process);

		learn(host, journal);
		journal->clock = &host->clock;
	}
	for (guint i = 0; i < clocks.hosts->len; i++) {
		const struct host *host = g_ptr_array_index(clocks.hosts, i);
		int64_t started = host->earliest->start.realtime_ns;

		clocks.wall_time_ns = i ? MIN(clocks.wall_time_ns, started) : started;
		clocks.tick_ns =
			common_divisor(clocks.tick_ns, weft_clock_step(host->earliest->step_samples,
								       host->ns_per_tick));
	}
	clocks.tick_ns = MAX(clocks.tick_ns, 1);
	for (guint i = 0; i < clocks.hosts->len; i++) {
		struct host *host = g_ptr_array_index(clocks.hosts, i);
		int64_t started =
			(host->earliest->start.realtime_ns - clocks.wall_time_ns) / clocks.tick_ns;

		host->clock = (struct weft_host_clock){.index = i,
						       .origin_ticks = host->earliest->start.ticks,
						       .origin_time = (double)started + 0.5,
						       .scale = host->ns_per_tick /
								(double)clocks.tick_ns};
	}
	return clocks;
}

/* Takes the correction's shifts. Returns the clock's first time, before rounding. */
static double correct(struct weft_host_clock *clock, struct weft_correction correction,
		      double tick_ns)
{
	clock->origin_time =
		weft_line_apply(correction.line, (clock->origin_time - 0.5) * tick_ns) / tick_ns;
	clock->scale *= 1 + correction.line.slope;
	clock->repair = correction.repair;
	clock->repair.start /= tick_ns;
	clock->repair.knots_per_unit *= tick_ns;
	for (uint32_t i = 0; i < clock->repair.knots; i++)
		clock->repair.shifts[i] /= tick_ns;
	return clock->origin_time +
	       (clock->repair.knots ? weft_repair_at(&clock->repair, clock->origin_time) : 0);
}

bool weft_clocks_correct(struct weft_clocks *clocks, const GPtrArray *journals,
			 const struct weft_archive *survey, GError **error)
{
	uint32_t locations = survey->counts[WEFT_LOCATIONS], count = clocks->hosts->len;
	g_autofree uint32_t *clock_of = g_new(uint32_t, locations);
	g_autofree struct weft_correction *corrections = g_new(struct weft_correction, count);
	double earliest = INFINITY;

	for (uint32_t i = 0; i < locations; i++)
		clock_of[i] = WEFT_NONE;
	for (guint i = 0; i < journals->len; i++) {
		const struct weft_journal *journal = g_ptr_array_index(journals, i);

		for (guint j = 0; j < journal->threads->len; j++)
			clock_of[g_array_index(journal->threads, struct weft_journal_thread, j)
					 .location] = journal->clock->index;
	}
	if (!weft_clocks_align(survey, clock_of, count, corrections, &clocks->error_ns, error))
		return false;
	for (uint32_t i = 0; i < count; i++)
		earliest = fmin(earliest, correct(g_ptr_array_index(clocks->hosts, i),
						  corrections[i], (double)clocks->tick_ns));
	/* Time 0 is again the start of the first process. */
	for (uint32_t i = 0; i < count; i++) {
		struct weft_host_clock *clock = g_ptr_array_index(clocks->hosts, i);

		clock->origin_time += 0.5 - earliest;
		clock->repair.start -= earliest;
	}
	clocks->wall_time_ns += llround(earliest) * clocks->tick_ns;
	return true;
}

void weft_clocks_clear(struct weft_clocks *clocks)
{
	g_clear_pointer(&clocks->hosts, g_ptr_array_unref);
}
