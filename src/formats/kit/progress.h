/* Tells whoever listens how far long work has come. For the main thread. */
#pragma once

/* `task` is NULL once the work is over. */
typedef void weft_progress_listener(const char *task, double share);

/* Returns the one before, or NULL. */
weft_progress_listener *weft_progress_listen(weft_progress_listener *listener);

/* `task` is like "reading"; `share` runs from 0 to 1. Cheap enough for each block, not each row. */
void weft_progress(const char *task, double share);
