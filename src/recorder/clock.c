#include "recorder/clock.h"

#include "recorder/sample.h"
#include "recorder/system.h"

#include <string.h>
#include <time.h>

enum {
	SAMPLE_ATTEMPTS = 4,
	SPINS_PER_STEP = 4,
	ESTIMATE_NS = 10000,
};

bool weft_clock_counts_cycles;

static int64_t read_clock(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return now.tv_sec * 1000000000 + now.tv_nsec;
}

uint64_t weft_clock_monotonic(void)
{
	return (uint64_t)read_clock(CLOCK_MONOTONIC);
}

void weft_clock_choose(void)
{
	char source[32];

	weft_system_read_text("/sys/devices/system/clocksource/clocksource0/current_clocksource",
			      source, sizeof source);
#if defined(__x86_64__)
	weft_clock_counts_cycles = strcmp(source, "tsc\n") == 0;
#elif defined(__aarch64__)
	weft_clock_counts_cycles = strcmp(source, "arch_sys_counter\n") == 0;
#endif
}

/* An interrupt may fall between any two reads, so the quickest attempt wins. */
struct weft_clock_sample weft_clock_sample(void)
{
	struct weft_clock_sample best = {0};
	uint64_t shortest = UINT64_MAX;

	for (int attempt = 0; attempt < SAMPLE_ATTEMPTS; attempt++) {
		uint64_t before = weft_clock_fenced();
		int64_t monotonic = read_clock(CLOCK_MONOTONIC);
		uint64_t after = weft_clock_fenced();
		int64_t realtime = read_clock(CLOCK_REALTIME);
		uint64_t length = weft_clock_fenced() - before;

		if (length < shortest) {
			shortest = length;
			best.ticks = weft_clock_counts_cycles ? before + (after - before) / 2
							      : (uint64_t)monotonic;
			best.monotonic_ns = monotonic;
			best.realtime_ns = realtime;
		}
	}
	return best;
}

void weft_clock_sample_steps(uint16_t steps[WEFT_STEP_SAMPLES])
{
	for (unsigned i = 0; i < WEFT_STEP_SAMPLES; i++) {
		uint64_t before = weft_clock_fenced();

		for (unsigned spin = 0; spin < i * SPINS_PER_STEP; spin++)
			__asm__ volatile("" : "+r"(spin));

		uint64_t length = weft_clock_fenced() - before;

		steps[i] = length < UINT16_MAX ? (uint16_t)length : UINT16_MAX;
	}
}

struct weft_clock_sample weft_clock_stamp(struct weft_chunk *chunk)
{
	uint32_t spare = !chunk->clock_index;

	chunk->clock[spare] = weft_clock_sample();
	__atomic_store_n(&chunk->clock_index, spare, __ATOMIC_RELEASE);
	return chunk->clock[spare];
}

uint64_t weft_clock_ticks_in(uint64_t nanoseconds, struct weft_clock_sample early,
			     struct weft_clock_sample late)
{
	if (late.ticks <= early.ticks || late.monotonic_ns <= early.monotonic_ns)
		return nanoseconds;
	return (uint64_t)((double)nanoseconds * (double)(late.ticks - early.ticks) /
			  (double)(late.monotonic_ns - early.monotonic_ns));
}

uint32_t weft_clock_ticks_per_microsecond(void)
{
	struct weft_clock_sample early = weft_clock_sample(), late;

	do
		late = weft_clock_sample();
	while (late.monotonic_ns - early.monotonic_ns < ESTIMATE_NS);

	uint64_t ticks = weft_clock_ticks_in(1000, early, late);

	return ticks ? (uint32_t)ticks : 1;
}
