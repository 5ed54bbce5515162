/* The names and colours that the .pcf and .row files give. Either may be missing. */
#pragma once

#include "archive/error.h"

struct weft_prv_labels {
	bool has_pcf;
	/* Texts and colours by number. */
	GHashTable *states, *colours, *types;
	GHashTable *values; /* such tables, by type */
	GPtrArray *nodes, *threads;
};

/* Clear the labels also on failure. */
bool weft_prv_labels_read(struct weft_prv_labels *labels, const char *prv_path, GError **error);
void weft_prv_labels_clear(struct weft_prv_labels *labels);

/* Keys are numbers of 64 bits, which fit a pointer. */
#define WEFT_PRV_KEY(number) GSIZE_TO_POINTER(number)

/* NULL where there is none. */
const char *weft_prv_value_label(const struct weft_prv_labels *labels, int64_t type, int64_t value);
