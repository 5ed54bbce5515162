/* Puts the clocks of several hosts on one time, from the trace's own traffic. */
#pragma once

#include "archive/archive.h"
#include "archive/clocks/pair.h"

/* What is left to add after the straight line, at evenly spaced knots. It never falls. */
struct weft_repair {
	double start, knots_per_unit;
	uint32_t knots; /* 0 where none is needed */
	double *shifts;
};

/* In nanoseconds. First the line, which leads to the first clock's time, and then the repair. */
struct weft_correction {
	struct weft_line line;
	struct weft_repair repair;
};

/* `clock_of` gives each location's clock, or WEFT_NONE for one without events. Fills a correction
 * for each clock, whose shifts the caller frees, and `error_ns` as weft_overview has it. */
bool weft_clocks_align(const struct weft_archive *archive, const uint32_t *clock_of,
		       uint32_t clocks, struct weft_correction *corrections, int64_t *error_ns,
		       GError **error);

static inline double weft_line_apply(struct weft_line line, double time)
{
	return time + line.offset + line.slope * time;
}

static inline double weft_repair_at(const struct weft_repair *repair, double time)
{
	double position =
		CLAMP((time - repair->start) * repair->knots_per_unit, 0, repair->knots - 1.0);
	uint32_t knot = MIN((uint32_t)position, repair->knots - 2);

	return repair->shifts[knot] +
	       (repair->shifts[knot + 1] - repair->shifts[knot]) * (position - knot);
}
