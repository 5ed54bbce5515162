/* What the builder's two halves share: builder.c collects, and finish.c completes. */
#pragma once

#include "archive/builder.h"

struct weft_builder {
	struct weft_output *output;
	struct weft_spool *spool;
	struct weft_summariser *summariser; /* NULL in a survey */
	int64_t tick_ns;
	bool strangers;
	GMutex lock; /* over the rest */
	GArray *tables[WEFT_DEFINITION_TABLES];
	GHashTable *known[WEFT_DEFINITION_TABLES]; /* a row's bytes, or a text, to its index */
};
