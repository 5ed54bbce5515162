/* The floor under any event: one bare read of the cycle counter. */
#include <stdint.h>

#include "../stopwatch.h"

static inline uint64_t read_counter(void)
{
#if defined(__aarch64__)
	uint64_t ticks;

	__asm__ volatile("mrs %0, cntvct_el0" : "=r"(ticks));
	return ticks;
#else
	return __builtin_ia32_rdtsc();
#endif
}

int main(int argc, char **argv)
{
	static volatile uint64_t ticks;
	struct stopwatch watch = stopwatch_start(argc, argv);

	for (long i = 0; i < watch.rounds; i++) {
		ticks = read_counter();
		ticks = read_counter();
	}
	stopwatch_print(&watch, 2, "event");
	return ticks == 0;
}
