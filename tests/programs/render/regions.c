/* Usage: regions ROUNDS MICROSECONDS NAME... Each round spends that long in the first region, twice
 * as long in the second, and so on. */
#include <stdlib.h>
#include <time.h>
#include <weft/weft.h>

static double microseconds(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

int main(int argc, char **argv)
{
	for (long round = strtol(argv[1], NULL, 10); round > 0; round--) {
		for (int i = 3; i < argc; i++) {
			weft_region_t region = weft_region(argv[i]);

			weft_enter(region);

			double end = microseconds() + strtod(argv[2], NULL) * (i - 2);

			while (microseconds() < end)
				;
			weft_leave(region);
		}
	}
	weft_mark("done");
	return 0;
}
