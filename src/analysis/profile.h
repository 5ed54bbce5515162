/* Time by region, from the totals and digests that the archive stores. */
#pragma once

#include "analysis/names.h"
#include "analysis/selection.h"

enum weft_grouping {
	WEFT_BY_REGION,
	WEFT_BY_RANK,
	WEFT_BY_THREAD,
	WEFT_BY_SITE,
};

struct weft_profile_row {
	uint32_t region;
	uint32_t site;     /* WEFT_NONE unless by site */
	uint32_t location; /* WEFT_NONE unless by rank or thread */
	int64_t calls;
	int64_t inclusive; /* time under recursion counts once */
	int64_t exclusive;
	double lifetime; /* of all the threads that the row could have come from */
};

/* An array of weft_profile_row: by location, and there the largest exclusive time first.
 * `selection` may be NULL, and so may `names` unless by site. */
GArray *weft_profile_make(const struct weft_archive *archive, struct weft_names *names,
			  enum weft_grouping grouping, const struct weft_selection *selection,
			  GError **error);

/* Appends the rows that some weft_totals make: by site with `names`, and by region with NULL. Notes
 * each place's row in `row_of_place`, unless that is NULL. */
void weft_profile_merge(const struct weft_archive *archive, struct weft_names *names,
			GArray *totals, GArray *rows, uint32_t *row_of_place);
