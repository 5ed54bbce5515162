/* The cost of one weft_enter or weft_leave. */
#include <weft/weft.h>

#include "../stopwatch.h"

int main(int argc, char **argv)
{
	weft_region_t region = weft_region("work");
	struct stopwatch watch = stopwatch_start(argc, argv);

	for (long i = 0; i < watch.rounds; i++) {
		weft_enter(region);
		weft_leave(region);
	}
	stopwatch_print(&watch, 2, "event");
	return 0;
}
