/* The part of a trace that a timeline shows: a time window, and the lanes in their order. */
#pragma once

#include "analysis/selection.h"

/* Beyond this, 73 years, sums of times could overflow. */
#define WEFT_FURTHEST_DRAWN (INT64_MAX / 4)

/* One track or counter, or a location that has none but still needs a place in the picture. */
struct weft_lane {
	uint32_t location;
	uint32_t track;  /* or WEFT_NONE */
	uint32_t series; /* where it shows a counter instead; or WEFT_NONE */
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
/* All of those, and one for each location that has nothing but ends of messages. */
struct weft_lanes *weft_lanes_with_peers(const struct weft_archive *archive);
void weft_lanes_free(struct weft_lanes *lanes);

/* Fills in `of_location` from the items. Counters stand for no location. */
void weft_lanes_index(struct weft_lanes *lanes, const struct weft_archive *archive);

enum {
	WEFT_TIER_HEIGHT = 16,
	WEFT_MOST_TIERS = 128,
};

/* Neighbouring lanes, drawn as one. Lengths are in pixels from the top of the plot. */
struct weft_row {
	uint32_t first, lanes;
	uint32_t tiers; /* the lines of a flame, one for each depth; 0 for the innermost states */
	double top, height;
	double clip; /* above this, pinned rows hide it */
	const char *label;
};

/* From the top down, also those that are scrolled out of sight. */
struct weft_rows {
	struct weft_row *items;
	uint32_t count;
	uint32_t *of_lane;
	uint32_t height; /* of the plot */
	/* Of the rows of states that are not pinned: how many neighbours are merged for want of
	 * pixels, and the height of each such row. */
	uint32_t merged;
	double usual_height;
};

/* Rows of one height that fill the plot. */
struct weft_rows weft_rows_spread(const struct weft_lanes *lanes, uint32_t merged, uint32_t height);
void weft_rows_clear(struct weft_rows *rows);

/* Fills in `of_lane` from the items. */
void weft_rows_index(struct weft_rows *rows, const struct weft_lanes *lanes);

static inline bool weft_row_is_visible(const struct weft_rows *rows, const struct weft_row *row)
{
	return row->top + row->height > row->clip && row->top < rows->height;
}

/* Borrows its pointers. `from` is below `to`, and their difference fits an int64_t. */
struct weft_view {
	const struct weft_archive *archive;
	const struct weft_lanes *lanes;
	int64_t from, to;
	uint32_t columns;
	const struct weft_rows *rows;
};

static inline bool weft_row_has_counters(const struct weft_view *view, const struct weft_row *row)
{
	return view->lanes->items[row->first].series != WEFT_NONE;
}

/* Whether a lane is in sight, and no counter. */
static inline bool weft_view_shows_states(const struct weft_view *view, uint32_t lane)
{
	return view->lanes->items[lane].series == WEFT_NONE &&
	       weft_row_is_visible(view->rows, &view->rows->items[view->rows->of_lane[lane]]);
}

/* In columns from the left edge. A double alone would lose the nanoseconds of a late time. */
static inline double weft_view_x(const struct weft_view *view, int64_t time)
{
	return (double)((long double)time - view->from) * view->columns /
	       (double)(view->to - view->from);
}

/* The other way, within the window. */
static inline int64_t weft_view_time(const struct weft_view *view, double x)
{
	return view->from +
	       (int64_t)(CLAMP(x / view->columns, 0, 1) * (double)(view->to - view->from));
}

static inline double weft_view_clamped_x(const struct weft_view *view, int64_t time)
{
	return weft_view_x(view, CLAMP(time, view->from, view->to));
}

/* The row that stands for a location, or NULL. */
static inline const struct weft_row *weft_view_row(const struct weft_view *view, uint32_t location)
{
	uint32_t lane = location == WEFT_NONE ? WEFT_NONE : view->lanes->of_location[location];

	return lane == WEFT_NONE ? NULL : &view->rows->items[view->rows->of_lane[lane]];
}
