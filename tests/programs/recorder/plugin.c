/* Built twice, from different file names, into libraries whose code is the same. */
#include <weft/weft.h>

void run_plugin(void)
{
	weft_region_t region = weft_region("plugin");

	weft_enter(region);
	weft_leave(region);
}
