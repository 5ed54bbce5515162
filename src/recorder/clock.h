/* The recorder's clock: the cycle counter where the kernel trusts it, else CLOCK_MONOTONIC. */
#pragma once

#include "recorder/export.h"

#include <stdbool.h>
#include <stdint.h>

extern WEFT_EXPORT bool weft_clock_counts_cycles;

WEFT_EXPORT uint64_t weft_clock_monotonic(void);

static inline uint64_t weft_clock(void)
{
#if defined(__x86_64__)
	if (WEFT_LIKELY(weft_clock_counts_cycles))
		return __builtin_ia32_rdtsc();
#elif defined(__aarch64__)
	if (WEFT_LIKELY(weft_clock_counts_cycles)) {
		uint64_t ticks;

		__asm__ volatile("mrs %0, cntvct_el0" : "=r"(ticks));
		return ticks;
	}
#endif
	return weft_clock_monotonic();
}

/* For the end of a wait: a plain read may run ahead of the load that ended the wait, and so show
 * an arrival before its departure. */
static inline uint64_t weft_clock_fenced(void)
{
#if defined(__x86_64__)
	__asm__ volatile("lfence" ::: "memory");
#elif defined(__aarch64__)
	__asm__ volatile("isb" ::: "memory");
#endif
	return weft_clock();
}
