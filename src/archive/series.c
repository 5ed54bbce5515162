#include "archive/series.h"

#include "archive/cursor.h"
#include "archive/order.h"
#include "archive/runs.h"
#include "archive/store.h"

/* Depth 0 is the samples, each as a run of its own, and depth n + 1 the runs of level n. */
struct source {
	const struct weft_archive *archive;
	const struct weft_series *series;
	uint32_t depth;
	struct weft_cursor *cursor;
	struct weft_run run;
	bool has_run;
};

int weft_series_compare(const void *a, const void *b)
{
	const struct weft_series *x = a, *y = b;

	return weft_then(WEFT_ORDER(x->key, y->key), WEFT_ORDER(x->location, y->location));
}

static uint32_t top_depth(const struct weft_archive *archive, const struct weft_series *series)
{
	uint32_t depth = 0;

	while (depth < WEFT_RUN_LEVELS &&
	       weft_store_find(archive->store, WEFT_RUNS, weft_run_owner(series, depth)).count > 0)
		depth++;
	return depth;
}

static inline void step(struct source *source)
{
	const void *row = weft_cursor_next(source->cursor);
	uint32_t key = source->series->key;

	while (source->depth == 0 && row && ((const struct weft_sample *)row)->key != key)
		row = weft_cursor_next(source->cursor);
	source->has_run = row;
	if (row)
		source->run = source->depth > 0
				      ? *(const struct weft_run *)row
				      : weft_run_of(source->archive->keys[key].value_type, row);
}

static void open_source(struct source *source, int64_t from, int64_t to)
{
	source->cursor =
		source->depth == 0
			? weft_cursor_open(source->archive, WEFT_SAMPLES, source->series->location,
					   from, to)
			: weft_cursor_open(source->archive, WEFT_RUNS,
					   weft_run_owner(source->series, source->depth - 1), from,
					   to);
	step(source);
}

static bool close_source(struct source *source, GError **error)
{
	return !source->cursor || weft_cursor_close(g_steal_pointer(&source->cursor), error);
}

bool weft_series_find(const struct weft_archive *archive, const struct weft_series *series,
		      int64_t time, struct weft_sample *sample, GError **error)
{
	struct source source = {archive, series, .depth = top_depth(archive, series)};
	int64_t from = WEFT_EARLIEST;

	*sample = (struct weft_sample){.key = WEFT_NONE};
	if (time > archive->locations[series->location].end)
		return true;
	for (;; source.depth--) {
		open_source(&source, from, time);
		for (; source.has_run && source.run.last <= time; step(&source))
			*sample = (struct weft_sample){source.run.last, source.run.value,
						       series->key};
		if (!close_source(&source, error))
			return false;
		if (!source.has_run || source.depth == 0)
			return true;
		from = source.run.first;
	}
}

/* Fills the columns from left to right. */
struct plot {
	struct source sources[WEFT_RUN_LEVELS + 1];
	/* By depth: about how many rows have been passed over since its source was last read. */
	double passed[WEFT_RUN_LEVELS + 1];
	int64_t from, to;
	uint64_t width;
	uint32_t columns, column;
	/* Where the next column begins, from `from`: rounded down and up. */
	uint64_t next_floor, next_ceiling;
	struct weft_extent *extents;
	struct weft_run held;
};

static inline void widen(struct weft_extent *extent, const struct weft_run *run)
{
	if (run->least <= run->greatest) {
		extent->least = MIN(extent->least, run->least);
		extent->greatest = MAX(extent->greatest, run->greatest);
	}
}

static void enter_column(struct plot *plot, uint32_t column)
{
	uint64_t next = column + UINT64_C(1), spare = next * (plot->width % plot->columns);

	plot->column = column;
	plot->next_floor = next * (plot->width / plot->columns) + spare / plot->columns;
	plot->next_ceiling = plot->next_floor + (spare % plot->columns != 0);
}

static inline bool lies_beyond_column(const struct plot *plot, int64_t time)
{
	return (uint64_t)time - (uint64_t)plot->from >= plot->next_ceiling &&
	       plot->column + 1 < plot->columns;
}

/* Moves to the column of `time`, until which `values` hold. */
static inline void advance(struct plot *plot, int64_t time, const struct weft_run *values)
{
	while (lies_beyond_column(plot, time)) {
		if (plot->next_floor < (uint64_t)time - (uint64_t)plot->from)
			widen(&plot->extents[plot->column + 1], values);
		enter_column(plot, plot->column + 1);
	}
}

static void hold(struct plot *plot, union weft_value value)
{
	const struct source *source = plot->sources;

	plot->held = weft_run_of(source->archive->keys[source->series->key].value_type,
				 &(struct weft_sample){.value = value});
}

/* Takes a run whole if that misplaces no value by more than half a column. */
static inline bool take_whole(struct plot *plot, const struct weft_run *run)
{
	if (run->first < plot->from || run->last > plot->to)
		return false;
	advance(plot, run->first, &plot->held);
	if (lies_beyond_column(plot, run->last) &&
	    (uint64_t)run->last - (uint64_t)run->first > plot->width / plot->columns / 2)
		return false;
	widen(&plot->extents[plot->column], run);
	advance(plot, run->last, run);
	hold(plot, run->value);
	widen(&plot->extents[plot->column], &plot->held);
	return true;
}

static void pass_over(struct plot *plot, uint32_t depth)
{
	for (double rows = 1; depth-- > 0;) {
		rows *= depth > 0 ? WEFT_RUN_PARTS : WEFT_RUN_SAMPLES;
		plot->passed[depth] += rows;
	}
}

static bool take_runs(struct plot *plot, uint32_t depth, int64_t from, int64_t to, GError **error)
{
	struct source *source = &plot->sources[depth];

	/* Opening it again decodes a block, which is worth it only for a long jump. */
	if (plot->passed[depth] > WEFT_BLOCK_BYTES / (double)sizeof(struct weft_run) &&
	    !close_source(source, error))
		return false;
	if (!source->cursor)
		open_source(source, MAX(from, plot->from), plot->to);
	plot->passed[depth] = 0;
	for (const struct weft_run *run = &source->run; source->has_run && run->first <= to;
	     step(source)) {
		if (run->last < from)
			continue;
		if (take_whole(plot, run))
			pass_over(plot, depth);
		else if (depth > 0 && !take_runs(plot, depth - 1, run->first, run->last, error))
			return false;
	}
	return true;
}

bool weft_series_read(const struct weft_archive *archive, const struct weft_series *series,
		      int64_t from, int64_t to, uint32_t columns, struct weft_extent *extents,
		      GError **error)
{
	int64_t end = MIN(to, archive->locations[series->location].end);
	struct plot plot = {.from = from,
			    .to = to,
			    .width = MAX((uint64_t)to - (uint64_t)from, 1),
			    .columns = columns,
			    .extents = extents,
			    .held = {.least = INFINITY, .greatest = -INFINITY}};
	struct weft_sample before;

	if (columns == 0 || end < from)
		return true;
	if (!weft_series_find(archive, series, from, &before, error))
		return false;
	for (uint32_t i = 0; i < G_N_ELEMENTS(plot.sources); i++)
		plot.sources[i] = (struct source){archive, series, .depth = i};
	if (before.key != WEFT_NONE)
		hold(&plot, before.value);
	enter_column(&plot, 0);
	widen(extents, &plot.held);

	bool sound = take_runs(&plot, top_depth(archive, series), from, to, error);

	advance(&plot, end, &plot.held);
	for (uint32_t i = 0; i < G_N_ELEMENTS(plot.sources); i++)
		sound = close_source(&plot.sources[i], sound ? error : NULL) && sound;
	return sound;
}
