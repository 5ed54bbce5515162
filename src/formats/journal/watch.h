/* What `weft record` sees of a command while it waits. A blocked process writes nothing, so only a
 * look from outside can tell how long it went on before it was killed. */
#pragma once

#include "formats/journal/journal.h"

struct weft_watch *weft_watch_new(const char *folder);
void weft_watch_free(struct weft_watch *watch);

/* Notes which of this host's processes live now. Returns whether any does. */
bool weft_watch_look(struct weft_watch *watch);

/* For how long after its start the process is known to have lived, or 0. */
int64_t weft_watch_age_ns(const struct weft_watch *watch, const struct weft_journal *journal);

/* What is known of a run besides its journals. */
struct weft_run_outcome {
	int signal;   /* that ended the command, or 0 */
	bool goes_on; /* a `weft record`, or the command that it became, still runs */
	const struct weft_watch *watch; /* or NULL */
};
