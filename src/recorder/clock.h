/* The recorder's clock: the cycle counter where the kernel trusts it, else CLOCK_MONOTONIC. */
#pragma once

#include "recorder/export.h"

#include <stdbool.h>
#include <stdint.h>

extern WEFT_EXPORT bool weft_clock_counts_cycles;

WEFT_EXPORT uint64_t weft_clock_monotonic(void);

/* An estimate, for thresholds; at least 1. It takes some microseconds, so keep it. */
WEFT_EXPORT uint32_t weft_clock_ticks_per_microsecond(void);

WEFT_INLINE uint64_t weft_clock_read(bool fenced)
{
#if defined(__x86_64__)
	if (WEFT_LIKELY(weft_clock_counts_cycles)) {
		if (fenced)
			__asm__ volatile("lfence" ::: "memory");
		return __builtin_ia32_rdtsc();
	}
#elif defined(__aarch64__)
	if (WEFT_LIKELY(weft_clock_counts_cycles)) {
		uint64_t ticks;

		if (fenced)
			__asm__ volatile("isb" ::: "memory");
		__asm__ volatile("mrs %0, cntvct_el0" : "=r"(ticks));
		return ticks;
	}
#endif
	(void)fenced; /* the kernel's clock has its own fence */
	return weft_clock_monotonic();
}

WEFT_INLINE uint64_t weft_clock(void)
{
	return weft_clock_read(false);
}

/* For the end of a wait: a plain read may run ahead of the load that ended the wait, and so show
 * an arrival before its departure. */
WEFT_INLINE uint64_t weft_clock_fenced(void)
{
	return weft_clock_read(true);
}
