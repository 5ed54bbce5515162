/* Prints what weft_launch_detect() finds. */
#include "journal/launch.h"

#include <inttypes.h>
#include <stdio.h>

int main(void)
{
	struct weft_launch launch;
	bool launched = weft_launch_detect(&launch);

	printf("%d %" PRIu64 " %d %d\n", launched, launch.job, launch.rank, launch.size);
	return 0;
}
