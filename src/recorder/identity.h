/* What a journal says about its process. */
#pragma once

#include "journal/definitions.h"

struct weft_identity {
	struct weft_process_definition process;
	char command[WEFT_MAX_TEXT + 1];
};

/* The caller holds the lock. */
void weft_identity_read(struct weft_identity *identity);
