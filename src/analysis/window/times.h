/* Where the time of a window went. Times are clipped to it, and a call counts if it touches it.
 * A folded run counts all its calls, and the share of its time that lies inside. */
#pragma once

#include "analysis/names.h"
#include "analysis/window/scope.h"

/* A region, or a region at one site, summed over the groups. */
struct weft_window_row {
	uint32_t region;
	uint32_t site; /* WEFT_NONE unless by site */
	int64_t calls, inclusive, exclusive;
	/* The exclusive time of one group, among all that have a track, used or not. */
	int64_t least, most;
	uint32_t least_group, most_group;
};

/* On the first tracks of the group's locations, so that the parts add up to at most its life. */
struct weft_window_part {
	uint32_t group, region;
	int64_t exclusive;
};

struct weft_window_times {
	GArray *rows;            /* the largest exclusive time first */
	GArray *parts;           /* by group */
	int64_t *lives;          /* by group: of its locations that have a track, clipped */
	uint32_t tracked_groups; /* those that have a track */
};

/* `names` is NULL for rows by region, and else tells sites apart as weft_profile_make() does. Clear
 * `times` afterwards, also on failure. */
bool weft_window_times_read(const struct weft_scope *scope, struct weft_names *names,
			    struct weft_window_times *times, GError **error);
void weft_window_times_clear(struct weft_window_times *times);

/* Counts the spans that touch the window by their whole length. A folded run counts as its calls,
 * each of their mean length. `regions` is by region, or NULL for all. */
bool weft_window_durations_count(const struct weft_scope *scope, const bool *regions,
				 int64_t counts[WEFT_BUCKETS], GError **error);
