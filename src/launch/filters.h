/* What the user chose to leave out of a recording, and how the recorder is told. */
#pragma once

#include "archive/error.h"
#include "journal/definitions.h"

enum {
	WEFT_FILTER_KINDS = WEFT_FILTER_RANKS + 1
};

/* The lists that each kind's option was given, one for each use; or NULL. */
struct weft_filters {
	char **lists[WEFT_FILTER_KINDS];
};

/* Fails with WEFT_ERROR_USAGE. */
bool weft_filters_check(const struct weft_filters *filters, GError **error);

/* Changes this process's environment. Where no list was given, one that is there already stays if
 * it is `inherited` from an outer `weft record`, and is else removed. Returns a remark on those
 * removed, for g_free(), or NULL. */
char *weft_filters_export(const struct weft_filters *filters, bool inherited);

void weft_filters_clear(struct weft_filters *filters);
