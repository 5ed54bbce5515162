/* The part of a trace that a timeline shows: a time window, and the lanes in their order. */
#pragma once

#include "analysis/selection.h"

/* One track, or a location that has none but still needs a place in the picture. */
struct weft_lane {
	uint32_t location;
	uint32_t track; /* or WEFT_NONE */
	char *label;
};

struct weft_lanes {
	struct weft_lane *items;
	uint32_t count;
	/* By location: its first lane, or else the first one below it, or else WEFT_NONE. */
	uint32_t *of_location;
};

/* Ranks come first, in order and each with its threads; the rest follows the location tree.
 * `ranks` is NULL for all locations. */
struct weft_lanes *weft_lanes_new(const struct weft_archive *archive,
				  const struct weft_ranks *ranks);
void weft_lanes_free(struct weft_lanes *lanes);

/* Borrows its pointers. `from` is below `to`, and their difference fits an int64_t. */
struct weft_view {
	const struct weft_archive *archive;
	const struct weft_lanes *lanes;
	int64_t from, to;
	uint32_t columns;
	uint32_t lanes_per_row; /* more than 1 where rows are merged */
};

static inline uint32_t weft_view_rows(const struct weft_view *view)
{
	return (view->lanes->count + view->lanes_per_row - 1) / view->lanes_per_row;
}

/* In columns from the left edge. A double alone would lose the nanoseconds of a late time. */
static inline double weft_view_x(const struct weft_view *view, int64_t time)
{
	return (double)((long double)time - view->from) * view->columns /
	       (double)(view->to - view->from);
}

static inline double weft_view_clamped_x(const struct weft_view *view, int64_t time)
{
	return weft_view_x(view, CLAMP(time, view->from, view->to));
}

/* The row that stands for a location, or WEFT_NONE. */
static inline uint32_t weft_view_row(const struct weft_view *view, uint32_t location)
{
	uint32_t lane = location == WEFT_NONE ? WEFT_NONE : view->lanes->of_location[location];

	return lane == WEFT_NONE ? WEFT_NONE : lane / view->lanes_per_row;
}
