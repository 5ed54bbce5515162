#include "archive/clocks/align.h"

#include "archive/clocks/repair.h"
#include "archive/clocks/slack.h"
#include "archive/heap.h"
#include "archive/precedence.h"

#include <math.h>

/* As the error of a link, this makes the tree take it only where there is no other. */
#define ONE_WAY_NS 1e13

struct clock {
	GPtrArray *pairs;
	double start, end; /* of its locations */
	double error; /* ONE_WAY_NS or more where two-way traffic does not tie it to the first */
	bool placed;
};

struct graph {
	struct weft_alignment alignment;
	struct clock *clocks;
	GHashTable *pairs;
	bool disorder; /* by the wall clocks */
};

/* A clock waiting to be placed, by way of one that is. */
struct step {
	uint32_t clock;
	struct weft_line line;
	double error;
};

static guint hash_pair(const void *key)
{
	const struct weft_clock_pair *pair = key;

	return pair->first * 2654435761U + pair->second;
}

static gboolean same_pair(const void *a, const void *b)
{
	const struct weft_clock_pair *x = a, *y = b;

	return x->first == y->first && x->second == y->second;
}

static void note(void *context, const struct weft_precedence *precedence)
{
	struct graph *graph = context;
	uint32_t from = graph->alignment.clock_of[precedence->from];
	uint32_t to = graph->alignment.clock_of[precedence->to];
	struct weft_clock_pair wanted = {.first = MIN(from, to), .second = MAX(from, to)};

	if (from == to)
		return;

	struct weft_clock_pair *pair = g_hash_table_lookup(graph->pairs, &wanted);

	if (!pair) {
		g_hash_table_add(graph->pairs,
				 pair = weft_clock_pair_new(wanted.first, wanted.second));
		g_ptr_array_add(graph->clocks[from].pairs, pair);
		g_ptr_array_add(graph->clocks[to].pairs, pair);
	}
	weft_clock_pair_add(pair, from, (double)precedence->before, (double)precedence->after);
	graph->disorder |= precedence->after < precedence->before;
}

static struct weft_line invert(struct weft_line line)
{
	return (struct weft_line){-line.offset / (1 + line.slope), -line.slope / (1 + line.slope)};
}

static struct weft_line compose(struct weft_line outer, struct weft_line inner)
{
	return (struct weft_line){weft_line_apply(outer, inner.offset),
				  outer.slope + inner.slope + outer.slope * inner.slope};
}

static void offer_neighbours(const struct graph *graph, const struct step *from, GArray *steps)
{
	const GPtrArray *pairs = graph->clocks[from->clock].pairs;

	for (guint i = 0; i < pairs->len; i++) {
		const struct weft_clock_pair *pair = g_ptr_array_index(pairs, i);
		const struct clock *second = &graph->clocks[pair->second];
		struct step step = {.clock = pair->first + pair->second - from->clock,
				    .error = ONE_WAY_NS};

		if (graph->clocks[step.clock].placed)
			continue;
		if (pair->above.count > 0 && pair->below.count > 0)
			step.error =
				weft_clock_pair_fit(pair, second->start, second->end, &step.line);
		else if (!graph->disorder || !weft_clock_pair_drift(pair, &step.line))
			continue;
		step.line = compose(from->line,
				    step.clock == pair->second ? step.line : invert(step.line));
		step.error += from->error;
		weft_heap_push(steps,
			       (struct weft_heap_entry){(int64_t)fmin(step.error, 1e18), step.clock,
							g_memdup2(&step, sizeof step)});
	}
}

/* Dijkstra's method: each clock is reached from the root by the path with the least error. */
static void grow_tree(struct graph *graph, uint32_t root)
{
	g_autoptr(GArray) steps = weft_heap_new();
	struct step first = {.clock = root, .error = root == 0 ? 0 : ONE_WAY_NS};

	weft_heap_push(steps, (struct weft_heap_entry){0, 0, g_memdup2(&first, sizeof first)});
	while (steps->len > 0) {
		g_autofree struct step *step = weft_heap_top(steps)->item;
		struct clock *clock = &graph->clocks[step->clock];

		weft_heap_pop(steps);
		if (clock->placed)
			continue;
		clock->placed = true;
		clock->error = step->error;
		graph->alignment.corrections[step->clock].line = step->line;
		offer_neighbours(graph, step, steps);
	}
}

static void add_slack(const struct graph *graph, const struct weft_clock_pair *pair, bool to_first,
		      GArray *slacks)
{
	const GArray *corners = to_first ? pair->above.corners : pair->below.corners;
	struct weft_slack slack = {to_first ? pair->second : pair->first,
				   to_first ? pair->first : pair->second, INFINITY};

	for (guint i = 0; i < corners->len; i++) {
		struct weft_limit limit = g_array_index(corners, struct weft_limit, i);
		double before = to_first ? limit.x : limit.x - limit.y;

		slack.ns =
			fmin(slack.ns,
			     weft_line_apply(graph->alignment.corrections[slack.to].line,
					     before + limit.y) -
				     weft_line_apply(graph->alignment.corrections[slack.from].line,
						     before));
	}
	slack.ns -= weft_least_latency(&graph->alignment);
	if (corners->len > 0)
		g_array_append_val(slacks, slack);
}

/* Traffic that runs one way still bounds a clock from both sides where it comes round, as in a
 * ring. */
static void place_loose_clocks(struct graph *graph)
{
	uint32_t count = graph->alignment.clocks;
	g_autoptr(GArray) slacks = g_array_new(FALSE, FALSE, sizeof(struct weft_slack));
	g_autofree double *low = g_new(double, count), *minus_high = g_new(double, count);
	g_autofree double *shifts = g_new0(double, count);

	for (uint32_t clock = 0; clock < count; clock++) {
		const GPtrArray *pairs = graph->clocks[clock].pairs;

		for (guint i = 0; i < pairs->len; i++) {
			const struct weft_clock_pair *pair = g_ptr_array_index(pairs, i);

			add_slack(graph, pair, pair->second == clock, slacks);
		}
		low[clock] = minus_high[clock] = clock == 0 ? 0 : -INFINITY;
	}
	weft_shifts_raise(low, count, slacks, false);
	weft_shifts_raise(minus_high, count, slacks, true);
	for (uint32_t clock = 0; graph->disorder && clock < count; clock++)
		if (graph->clocks[clock].error >= ONE_WAY_NS &&
		    isfinite(low[clock] + minus_high[clock]))
			shifts[clock] = (low[clock] - minus_high[clock]) / 2;
	weft_shifts_raise(shifts, count, slacks, false);
	for (uint32_t clock = 0; clock < count; clock++) {
		double shift = shifts[clock] - shifts[0];
		double *error = &graph->clocks[clock].error;

		graph->alignment.corrections[clock].line.offset += shift;
		*error = *error < ONE_WAY_NS ? *error + fabs(shift)
					     : fabs(low[clock] + minus_high[clock]);
	}
}

static void place_clocks(struct graph *graph)
{
	struct weft_alignment *alignment = &graph->alignment;
	bool loose = false;

	for (uint32_t clock = 0; clock < alignment->clocks; clock++) {
		grow_tree(graph, clock);
		loose |= graph->clocks[clock].error >= ONE_WAY_NS;
	}
	if (loose)
		place_loose_clocks(graph);
	for (uint32_t clock = 0; clock < alignment->clocks; clock++) {
		struct weft_line line = alignment->corrections[clock].line;

		alignment->start =
			fmin(alignment->start, weft_line_apply(line, graph->clocks[clock].start));
		alignment->end =
			fmax(alignment->end, weft_line_apply(line, graph->clocks[clock].end));
	}
}

static int64_t worst_error(const struct graph *graph)
{
	const struct weft_correction *corrections = graph->alignment.corrections;
	double worst = 0;

	for (uint32_t clock = 0; clock < graph->alignment.clocks; clock++) {
		double repaired = 0;

		for (uint32_t knot = 0; knot < corrections[clock].repair.knots; knot++)
			repaired = fmax(repaired, fabs(corrections[clock].repair.shifts[knot] -
						       corrections[0].repair.shifts[knot]));
		worst = fmax(worst, graph->clocks[clock].error + repaired);
	}
	return isfinite(worst)
		       ? (int64_t)ceil(worst) + 2 * graph->alignment.archive->overview->tick_ns
		       : -1;
}

bool weft_clocks_align(const struct weft_archive *archive, const uint32_t *clock_of,
		       uint32_t clocks, struct weft_correction *corrections, int64_t *error_ns,
		       GError **error)
{
	struct graph graph = {
		.alignment = {archive, clock_of, clocks, corrections, INFINITY, -INFINITY},
		.clocks = g_new(struct clock, clocks),
		.pairs = g_hash_table_new_full(hash_pair, same_pair, weft_clock_pair_free, NULL)};

	for (uint32_t i = 0; i < clocks; i++) {
		graph.clocks[i] = (struct clock){
			.pairs = g_ptr_array_new(), .start = INFINITY, .end = -INFINITY};
		corrections[i] = (struct weft_correction){0};
	}
	for (uint32_t i = 0; i < archive->counts[WEFT_LOCATIONS]; i++) {
		if (clock_of[i] == WEFT_NONE)
			continue;

		struct clock *clock = &graph.clocks[clock_of[i]];

		clock->start = fmin(clock->start, (double)archive->locations[i].start);
		clock->end = fmax(clock->end, (double)archive->locations[i].end);
	}

	bool done = weft_precedences_read(archive, note, &graph, error);

	if (done) {
		place_clocks(&graph);
		done = weft_alignment_repair(&graph.alignment, g_hash_table_size(graph.pairs),
					     error);
		*error_ns = worst_error(&graph);
	}
	for (uint32_t i = 0; i < clocks; i++)
		g_ptr_array_unref(graph.clocks[i].pairs);
	g_free(graph.clocks);
	g_hash_table_unref(graph.pairs);
	return done;
}
