/* What the traffic between two clocks says of their difference. Times are in nanoseconds. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* At time x of the second clock, the first was ahead by at most y. */
struct weft_limit {
	double x, y;
};

/* Only the lower convex hull of the limits can bind a straight line, and it has few corners. */
struct weft_hull {
	GArray *corners;
	double x_sum;
	int64_t count;
};

struct weft_clock_pair {
	uint32_t first, second;
	struct weft_hull above; /* from what went from the second to the first */
	struct weft_hull below; /* from the other direction, with y negated */
};

/* The first clock's time is the second's, plus offset, plus slope times the second's. */
struct weft_line {
	double offset, slope;
};

struct weft_clock_pair *weft_clock_pair_new(uint32_t first, uint32_t second);
void weft_clock_pair_free(void *pair);

/* Something left `from` at `before` by its clock, and reached the other at `after` by that one's.
 */
void weft_clock_pair_add(struct weft_clock_pair *pair, uint32_t from, double before, double after);

/* For traffic both ways. Returns how far the line may be off between `start` and `end`. */
double weft_clock_pair_fit(const struct weft_clock_pair *pair, double start, double end,
			   struct weft_line *line);

/* For traffic one way: the drift alone, if the quickest messages show one clearly. */
bool weft_clock_pair_drift(const struct weft_clock_pair *pair, struct weft_line *line);
