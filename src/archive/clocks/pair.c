#include "archive/clocks/pair.h"

#include <math.h>

/* NTP steers each clock by up to 500 ppm. */
#define MOST_DRIFT 1e-3

enum {
	SEARCH_STEPS = 80,
	LEAST_FOR_DRIFT = 32,
	USUAL_LATENCY_NS = 1000
};

struct weft_clock_pair *weft_clock_pair_new(uint32_t first, uint32_t second)
{
	struct weft_clock_pair *pair = g_new(struct weft_clock_pair, 1);

	*pair = (struct weft_clock_pair){
		first,
		second,
		{.corners = g_array_new(FALSE, FALSE, sizeof(struct weft_limit))},
		{.corners = g_array_new(FALSE, FALSE, sizeof(struct weft_limit))}};
	return pair;
}

void weft_clock_pair_free(void *pair)
{
	g_array_unref(((struct weft_clock_pair *)pair)->above.corners);
	g_array_unref(((struct weft_clock_pair *)pair)->below.corners);
	g_free(pair);
}

static const struct weft_limit *corner(const struct weft_hull *hull, guint index)
{
	return &g_array_index(hull->corners, struct weft_limit, index);
}

static bool lies_under(const struct weft_limit *left, const struct weft_limit *middle,
		       const struct weft_limit *right)
{
	return (middle->y - left->y) * (right->x - left->x) <
	       (right->y - left->y) * (middle->x - left->x);
}

static bool is_corner(const struct weft_hull *hull, guint index)
{
	return lies_under(corner(hull, index - 1), corner(hull, index), corner(hull, index + 1));
}

static void add_limit(struct weft_hull *hull, struct weft_limit limit)
{
	GArray *corners = hull->corners;
	guint at = corners->len;

	hull->x_sum += limit.x;
	hull->count++;
	while (at > 0 && corner(hull, at - 1)->x > limit.x)
		at--;
	if (at > 0 && corner(hull, at - 1)->x == limit.x) {
		if (corner(hull, at - 1)->y <= limit.y)
			return;
		g_array_remove_index(corners, --at);
	}
	if (at > 0 && at < corners->len &&
	    !lies_under(corner(hull, at - 1), &limit, corner(hull, at)))
		return;
	g_array_insert_val(corners, at, limit);
	while (at + 2 < corners->len && !is_corner(hull, at + 1))
		g_array_remove_index(corners, at + 1);
	while (at >= 2 && !is_corner(hull, at - 1))
		g_array_remove_index(corners, --at);
}

void weft_clock_pair_add(struct weft_clock_pair *pair, uint32_t from, double before, double after)
{
	if (from == pair->second)
		add_limit(&pair->above, (struct weft_limit){before, after - before});
	else
		add_limit(&pair->below, (struct weft_limit){after, after - before});
}

/* The greatest offset of a line with this slope that stays under the hull. */
static double headroom(const struct weft_hull *hull, double slope)
{
	double least = INFINITY;

	for (guint i = 0; i < hull->corners->len; i++)
		least = fmin(least, corner(hull, i)->y - slope * corner(hull, i)->x);
	return least;
}

static double highest(const struct weft_clock_pair *pair, double slope)
{
	return headroom(&pair->above, slope);
}

static double lowest(const struct weft_clock_pair *pair, double slope)
{
	return -headroom(&pair->below, -slope);
}

/* Concave in the slope, and negative where no such line fits. */
static double gap(const struct weft_clock_pair *pair, double slope)
{
	return highest(pair, slope) - lowest(pair, slope);
}

static double widest_slope(const struct weft_clock_pair *pair)
{
	double low = -MOST_DRIFT, high = MOST_DRIFT;

	for (int step = 0; step < SEARCH_STEPS; step++) {
		double third = (high - low) / 3;

		if (gap(pair, low + third) < gap(pair, high - third))
			low += third;
		else
			high -= third;
	}
	return (low + high) / 2;
}

static double last_fitting_slope(const struct weft_clock_pair *pair, double fits, double beyond)
{
	for (int step = 0; step < SEARCH_STEPS; step++) {
		double middle = (fits + beyond) / 2;

		*(gap(pair, middle) >= 0 ? &fits : &beyond) = middle;
	}
	return fits;
}

/* All the lines that fit are furthest apart at the ends of the run, and at the extreme slopes. */
static double distance_to_others(const struct weft_clock_pair *pair, struct weft_line line,
				 double start, double end)
{
	double furthest = 0;

	for (int side = -1; side <= 1; side += 2) {
		double slope = last_fitting_slope(pair, line.slope, side * MOST_DRIFT);
		double offsets[] = {lowest(pair, slope), highest(pair, slope)};

		for (int i = 0; i < 4; i++)
			furthest =
				fmax(furthest, fabs(offsets[i / 2] - line.offset +
						    (slope - line.slope) * (i % 2 ? end : start)));
	}
	return furthest;
}

double weft_clock_pair_fit(const struct weft_clock_pair *pair, double start, double end,
			   struct weft_line *line)
{
	double best = widest_slope(pair);

	/* The clocks' own rates and the wall clock stand, unless the traffic speaks against them.
	 */
	line->slope = gap(pair, 0) >= fmax(gap(pair, best) / 2, 0) ? 0 : best;

	double low = lowest(pair, line->slope), high = highest(pair, line->slope);
	double margin = fmin((high - low) / 4, USUAL_LATENCY_NS);

	line->offset = line->slope == 0 && low <= 0 && high >= 0
			       ? CLAMP(0, low + margin, high - margin)
			       : (low + high) / 2;
	return high < low ? low - high : distance_to_others(pair, *line, start, end);
}

bool weft_clock_pair_drift(const struct weft_clock_pair *pair, struct weft_line *line)
{
	const struct weft_hull *hull = pair->above.count ? &pair->above : &pair->below;
	guint last = hull->corners->len - 1, edge = 1;

	if (hull->count < LEAST_FOR_DRIFT || last == 0)
		return false;

	/* The edge under the mean is the line from which the limits are least far in all. */
	double mean = hull->x_sum / (double)hull->count;

	while (edge < last && corner(hull, edge)->x < mean)
		edge++;

	double length = corner(hull, edge)->x - corner(hull, edge - 1)->x;
	double slope = (corner(hull, edge)->y - corner(hull, edge - 1)->y) / length;

	line->slope = hull == &pair->above ? slope : -slope;
	line->offset = -line->slope * mean;
	return fabs(slope) <= MOST_DRIFT &&
	       length > (corner(hull, last)->x - corner(hull, 0)->x) / 20;
}
