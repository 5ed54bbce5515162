/* Takes a trace folder for one run. Any number of processes, on any hosts, may try at once: those
 * with the same identity end up in one folder, and nobody else does. */
#pragma once

#include "archive/error.h"

struct weft_claim {
	char *name; /* as the user would write it */
	char *path; /* absolute */
	bool made;  /* the folder did not exist */
	int lock;   /* a descriptor, or -1 */
};

#define WEFT_CLAIM_INIT ((struct weft_claim){.lock = -1})

/* Takes the folder `name`, if it is new, empty or this run's. `identity` is one line's text. */
bool weft_claim_named(struct weft_claim *claim, const char *name, const char *identity,
		      GError **error);

/* Takes the first such folder of STEM.weft, STEM-2.weft and so on. */
bool weft_claim_fresh(struct weft_claim *claim, const char *stem, const char *identity,
		      GError **error);

/* While the lock is held, readers take the run to be going on. If `inherited`, it passes through
 * exec, and lasts until the command and its children have ended. */
void weft_claim_lock(struct weft_claim *claim, bool inherited);
void weft_claim_unlock(struct weft_claim *claim);

/* Leaves things as they were before the claim, unless something was recorded. */
void weft_claim_withdraw(struct weft_claim *claim);

void weft_claim_clear(struct weft_claim *claim);
