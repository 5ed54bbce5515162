/* The part of a trace that a user asked for: a window of time and some ranks. */
#pragma once

#include "archive/archive.h"

/* A set of world ranks. NULL stands for all processes, also those without a rank. */
struct weft_ranks;

/* Reads a list like "0,2,4-7". Fails with WEFT_ERROR_USAGE. */
struct weft_ranks *weft_ranks_parse(const char *text, GError **error);
void weft_ranks_free(struct weft_ranks *ranks);

/* `rank` may be WEFT_NONE, which only NULL contains. */
bool weft_ranks_contain(const struct weft_ranks *ranks, uint32_t rank);

struct weft_selection {
	int64_t from, to; /* both included; WEFT_EARLIEST and WEFT_LATEST where not given */
	struct weft_ranks *ranks;
};

/* Each text may be NULL. Fails with WEFT_ERROR_USAGE. Clear the selection in either case. */
bool weft_selection_parse(struct weft_selection *selection, const char *from, const char *to,
			  const char *ranks, GError **error);
void weft_selection_clear(struct weft_selection *selection);

/* Fails with WEFT_ERROR_USAGE, saying what the trace does hold, if the window lies outside it or it
 * has none of the ranks. */
bool weft_selection_check(const struct weft_selection *selection,
			  const struct weft_archive *archive, GError **error);

/* Whether a location, which may be WEFT_NONE, belongs to one of the ranks. */
bool weft_selection_has(const struct weft_selection *selection, const struct weft_archive *archive,
			uint32_t location);
