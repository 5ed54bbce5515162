#include "formats/kit/progress.h"

static weft_progress_listener *current;

weft_progress_listener *weft_progress_listen(weft_progress_listener *listener)
{
	weft_progress_listener *before = current;

	current = listener;
	return before;
}

void weft_progress(const char *task, double share)
{
	if (current)
		current(task, share);
}
