#include "cli/meter.h"

#include "formats/kit/progress.h"

#include <glib.h>
#include <stdbool.h>
#include <stdio.h>
#include <unistd.h>

enum {
	PATIENCE_US = 500000,
	PERIOD_US = 100000,
	WIDTH = 40
};

static int64_t next_due;
static bool shown;

/* Blanks, and not a control sequence, wipe the line: they work on any terminal. */
static void show(const char *task, double share)
{
	if (!task && shown)
		fprintf(stderr, "\r%*s\r", WIDTH, "");
	shown &= task != NULL;
	if (!task || g_get_monotonic_time() < next_due)
		return;

	g_autofree char *line =
		g_strdup_printf("weft: %s %d%%", task, (int)(100 * CLAMP(share, 0, 1)));

	fprintf(stderr, "\r%-*s", WIDTH, line);
	next_due = g_get_monotonic_time() + PERIOD_US;
	shown = true;
}

void weft_meter_start(void)
{
	next_due = g_get_monotonic_time() + PATIENCE_US;
	if (isatty(STDERR_FILENO))
		weft_progress_listen(show);
}
