#include "formats/kit/progress.h"

static weft_progress_listener *current;

void weft_progress_listen(weft_progress_listener *listener)
{
	current = listener;
}

void weft_progress(const char *task, double share)
{
	if (current)
		current(task, share);
}
