#include "archive/clocks/repair.h"

#include "archive/clocks/slack.h"
#include "archive/precedence.h"

#include <math.h>

enum {
	MOST_KNOTS = 4096,
	LEAST_KNOTS = 8,
	MOST_CELLS = 4 << 20,
	LEAST_WINDOW_NS = 100 * 1000
};

/* The least slack from one clock to another, in the windows on either side of each knot. */
struct route {
	uint64_t ends;
	float slacks[];
};

struct survey {
	const struct weft_alignment *alignment;
	struct weft_repair grid;
	GHashTable *routes;
	bool disorder;
};

static double corrected(const struct weft_alignment *alignment, uint32_t location, int64_t time)
{
	return weft_line_apply(alignment->corrections[alignment->clock_of[location]].line,
			       (double)time);
}

static int64_t retime(void *context, uint32_t location, int64_t time)
{
	return llround(corrected(((struct survey *)context)->alignment, location, time));
}

/* What holds at both ends of a window holds all through it. */
static void bind(const struct weft_repair *grid, struct route *route, int64_t time, float slack)
{
	double position = ((double)time - grid->start) * grid->knots_per_unit;
	float *knot = &route->slacks[(uint32_t)CLAMP(position, 0, grid->knots - 2.0)];

	knot[0] = fminf(knot[0], slack);
	knot[1] = fminf(knot[1], slack);
}

static void note(void *context, const struct weft_precedence *precedence)
{
	struct survey *survey = context;
	uint32_t from = survey->alignment->clock_of[precedence->from];
	uint32_t to = survey->alignment->clock_of[precedence->to];
	uint64_t ends = (uint64_t)from << 32 | to;

	if (from == to)
		return;

	struct route *route = g_hash_table_lookup(survey->routes, &ends);
	float slack = (float)((double)(precedence->after - precedence->before) -
			      weft_least_latency(survey->alignment));

	if (!route) {
		route = g_malloc(sizeof *route + survey->grid.knots * sizeof(float));
		route->ends = ends;
		for (uint32_t i = 0; i < survey->grid.knots; i++)
			route->slacks[i] = INFINITY;
		g_hash_table_add(survey->routes, route);
	}
	bind(&survey->grid, route, precedence->before, slack);
	bind(&survey->grid, route, precedence->after, slack);
	survey->disorder |= slack < -2;
}

/* Each knot starts from the one before, so a clock is only ever put forward, and stays monotonic.
 */
static void solve(const struct survey *survey)
{
	const struct weft_alignment *alignment = survey->alignment;
	g_autofree double *shifts = g_new0(double, alignment->clocks);
	g_autoptr(GArray) slacks = g_array_new(FALSE, FALSE, sizeof(struct weft_slack));
	g_autoptr(GList) routes = g_hash_table_get_keys(survey->routes);

	for (uint32_t clock = 0; clock < alignment->clocks; clock++) {
		alignment->corrections[clock].repair = survey->grid;
		alignment->corrections[clock].repair.shifts = g_new(double, survey->grid.knots);
	}
	for (uint32_t knot = 0; knot < survey->grid.knots; knot++) {
		g_array_set_size(slacks, 0);
		for (const GList *item = routes; item; item = item->next) {
			const struct route *route = item->data;
			struct weft_slack slack = {route->ends >> 32, (uint32_t)route->ends,
						   route->slacks[knot]};

			if (isfinite(slack.ns))
				g_array_append_val(slacks, slack);
		}
		weft_shifts_raise(shifts, alignment->clocks, slacks, false);
		for (uint32_t clock = 0; clock < alignment->clocks; clock++)
			alignment->corrections[clock].repair.shifts[knot] = shifts[clock];
	}
}

static guint hash_ends(const void *key)
{
	return (guint)(*(const uint64_t *)key * 0x9e3779b97f4a7c15U >> 32);
}

bool weft_alignment_repair(const struct weft_alignment *alignment, uint32_t pairs, GError **error)
{
	double length = fmax(alignment->end - alignment->start, 1);
	double affordable =
		fmin(length / LEAST_WINDOW_NS, (double)MOST_CELLS / MAX(pairs, alignment->clocks));
	uint32_t knots = (uint32_t)CLAMP(affordable, LEAST_KNOTS, MOST_KNOTS);
	g_autoptr(GHashTable) routes =
		g_hash_table_new_full(hash_ends, g_int64_equal, g_free, NULL);
	struct survey survey = {
		alignment, {alignment->start, (knots - 1) / length, knots, NULL}, routes, false};

	if (!weft_precedences_read_retimed(alignment->archive, retime, note, &survey, error))
		return false;
	if (survey.disorder)
		solve(&survey);
	return true;
}
