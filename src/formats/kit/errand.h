/* Work that another core may do while the caller goes on. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef void weft_errand_work(void *context);

/* Begins as zeros, and must not move between its start and the wait for it. */
struct weft_errand {
	weft_errand_work *work;
	void *context;
	GList link;
	bool is_queued, is_pending;
};

/* The errand must not be pending. `work` must not wait for another. */
void weft_errand_start(struct weft_errand *errand, weft_errand_work *work, void *context);

/* Returns once the errand is done, or at once if it was never started. Where no other core has
 * taken it, the caller does the work itself. */
void weft_errand_wait(struct weft_errand *errand);
