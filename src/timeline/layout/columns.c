#include "timeline/layout/columns.h"

#include "archive/cursor.h"
#include "archive/mix.h"

#include <math.h>
#include <stdlib.h>

/* Less than this is what rounding leaves over, and not time. */
#define ROUNDING 1e-9

enum {
	LINKS_SEARCHED = 8
};

/* Each column has a chain of these, so memory follows what occurs and not columns times states. */
struct link {
	double ns;
	uint32_t state;
	uint32_t next; /* 0 ends the chain */
};

struct gathering {
	const struct weft_palette *palette;
	struct link *links;
	uint32_t used, room;
	uint32_t *heads; /* by column */
	double *alive;   /* by column: how many lanes were, on average */
	double *busy;    /* by column: the time in spans and gaps of the lane at hand */
};

static inline void add_time(struct gathering *gathering, uint32_t column, uint32_t state, double ns)
{
	uint32_t at = gathering->heads[column];

	for (int i = 0; at && i < LINKS_SEARCHED; i++, at = gathering->links[at].next) {
		if (gathering->links[at].state == state) {
			gathering->links[at].ns += ns;
			return;
		}
	}
	if (gathering->used == gathering->room) {
		gathering->room *= 2;
		gathering->links = g_renew(struct link, gathering->links, gathering->room);
	}
	gathering->links[gathering->used] = (struct link){ns, state, gathering->heads[column]};
	gathering->heads[column] = gathering->used++;
}

static void gather(void *context, uint32_t column, uint32_t region, double ns)
{
	struct gathering *gathering = context;

	gathering->busy[column] += ns;
	add_time(gathering, column, gathering->palette->of_region[region], ns);
}

/* Finds the innermost span that was open when the track stopped. Leaves `region` if none was. */
static bool find_unfinished(const struct weft_archive *archive, uint32_t track, uint32_t *region,
			    GError **error)
{
	int64_t end = archive->tracks[track].end;
	struct weft_cursor *cursor = weft_cursor_open(archive, WEFT_SPANS, track, end, end);

	for (const struct weft_span *span; (span = weft_cursor_next(cursor));)
		if (span->flags & WEFT_SPAN_UNFINISHED)
			*region = archive->places[span->place].region;
	return weft_cursor_close(cursor, error);
}

static double overlap(uint32_t column, double left, double right)
{
	return MIN(right, column + 1) - MAX(left, column);
}

static void add_life(const struct weft_view *view, double *alive, int64_t start, int64_t end)
{
	double left = weft_view_clamped_x(view, start);
	double right = MAX(weft_view_clamped_x(view, end), left);

	for (uint32_t column = (uint32_t)left; column < right; column++)
		alive[column] += overlap(column, left, right);
}

/* A span that runs through a gap keeps its time, as it does in a profile. */
static void add_gap(const struct weft_view *view, struct gathering *gathering, struct weft_gap gap)
{
	double column_ns = (double)(view->to - view->from) / view->columns;
	double left = weft_view_clamped_x(view, gap.start);
	double right = weft_view_clamped_x(view, gap.end);

	for (uint32_t column = (uint32_t)left; column < right; column++) {
		double ns = MIN(overlap(column, left, right) * column_ns,
				column_ns - gathering->busy[column]);

		if (ns <= ROUNDING * column_ns)
			continue;
		gathering->busy[column] += ns;
		add_time(gathering, column, gathering->palette->first_gap + gap.cause, ns);
	}
}

/* Adds the times of which a location, or one above it, has no record. */
static bool gather_gaps(const struct weft_view *view, uint32_t location, int64_t start, int64_t end,
			struct gathering *gathering, GError **error)
{
	for (; location != WEFT_NONE; location = view->archive->locations[location].parent) {
		struct weft_cursor *cursor =
			weft_cursor_open(view->archive, WEFT_GAPS, location, view->from, view->to);

		for (const struct weft_gap *gap; (gap = weft_cursor_next(cursor));)
			add_gap(view, gathering,
				(struct weft_gap){MAX(gap->start, start), MIN(gap->end, end),
						  gap->cause});
		if (!weft_cursor_close(cursor, error))
			return false;
	}
	return true;
}

static bool gather_lane(const struct weft_view *view, const struct weft_lane *lane,
			struct gathering *gathering, struct weft_columns *columns, GError **error)
{
	const struct weft_archive *archive = view->archive;
	const struct weft_location *location = &archive->locations[lane->location];
	int64_t end = location->end;
	uint32_t region = WEFT_NONE;

	memset(gathering->busy, 0, view->columns * sizeof *gathering->busy);
	if (lane->track != WEFT_NONE) {
		if (!weft_mix_read(archive, lane->track, view->from, view->to, view->columns,
				   gather, gathering, error))
			return false;
		if (!archive->overview->complete && archive->tracks[lane->track].end < view->to &&
		    !find_unfinished(archive, lane->track, &region, error))
			return false;
	}
	if (region != WEFT_NONE) {
		end = archive->tracks[lane->track].end;

		double x = MAX(weft_view_x(view, end), 0);

		if (x < columns->unfinished_from) {
			columns->unfinished = gathering->palette->of_region[region];
			columns->unfinished_from = x;
		}
	}
	add_life(view, gathering->alive, location->start, end);
	return gather_gaps(view, lane->location, location->start, end, gathering, error);
}

static int by_state(const void *first, const void *second)
{
	const struct weft_share *a = first;
	const struct weft_share *b = second;

	return (a->state > b->state) - (a->state < b->state);
}

static void sort_shares(struct weft_share *shares, uint32_t count)
{
	if (count > LINKS_SEARCHED) {
		qsort(shares, count, sizeof *shares, by_state);
		return;
	}
	/* A picture has a million columns, mostly of a few states: qsort would double its cost. */
	for (uint32_t i = 1; i < count; i++) {
		struct weft_share moved = shares[i];
		uint32_t at = i;

		for (; at && shares[at - 1].state > moved.state; at--)
			shares[at] = shares[at - 1];
		shares[at] = moved;
	}
}

static void share_out(const struct weft_view *view, const struct weft_palette *palette,
		      const struct gathering *gathering, struct weft_columns *columns)
{
	double per_ns = view->columns / (double)(view->to - view->from) / columns->lanes;
	double *sums = g_new0(double, palette->count);
	struct weft_share *shares = g_new(struct weft_share, gathering->used + 2 * view->columns);
	uint32_t count = 0;

	for (uint32_t column = 0; column < view->columns; column++) {
		uint32_t first = count;
		double busy = 0;

		columns->first[column] = first;
		for (uint32_t at = gathering->heads[column]; at; at = gathering->links[at].next) {
			const struct link *link = &gathering->links[at];
			double share = link->ns * per_ns;

			if (share <= 0)
				continue;
			if (sums[link->state] == 0)
				shares[count++].state = link->state;
			sums[link->state] += share;
			busy += share;
		}
		sort_shares(shares + first, count - first);

		/* Spans that a trace lets overlap must not overfill the column. */
		double scale = busy > 1 ? 1 / busy : 1;
		double alive = MAX(gathering->alive[column] / columns->lanes, busy);

		for (uint32_t i = first; i < count; i++) {
			shares[i].share = (float)(sums[shares[i].state] * scale);
			sums[shares[i].state] = 0;
		}
		if (alive - busy > ROUNDING)
			shares[count++] =
				(struct weft_share){palette->outside, (float)(alive - busy)};
		if (1 - alive > ROUNDING)
			shares[count++] = (struct weft_share){palette->absent, (float)(1 - alive)};
	}
	columns->first[view->columns] = count;
	columns->shares = shares;
	g_free(sums);
}

static struct gathering begin(const struct weft_view *view, const struct weft_palette *palette,
			      const struct weft_row *row, struct weft_columns *columns)
{
	*columns = (struct weft_columns){.first = g_new(uint32_t, view->columns + 1),
					 .count = view->columns,
					 .lanes = row->lanes,
					 .unfinished = WEFT_NONE,
					 .unfinished_from = INFINITY};
	return (struct gathering){.palette = palette,
				  .links = g_new0(struct link, 4 * (size_t)view->columns),
				  .used = 1,
				  .room = 4 * view->columns,
				  .heads = g_new0(uint32_t, view->columns),
				  .alive = g_new0(double, view->columns),
				  .busy = g_new0(double, view->columns)};
}

static void clear(struct gathering *gathering)
{
	g_free(gathering->links);
	g_free(gathering->heads);
	g_free(gathering->alive);
	g_free(gathering->busy);
}

bool weft_columns_read(const struct weft_view *view, const struct weft_palette *palette,
		       const struct weft_row *row, struct weft_columns *columns, GError **error)
{
	struct gathering gathering = begin(view, palette, row, columns);
	bool ok = true;

	for (uint32_t i = 0; ok && i < columns->lanes; i++)
		ok = gather_lane(view, &view->lanes->items[row->first + i], &gathering, columns,
				 error);
	if (ok)
		share_out(view, palette, &gathering, columns);
	clear(&gathering);
	return ok;
}

static void gather_span(const struct weft_view *view, struct gathering *gathering,
			const struct weft_span *span)
{
	double column_ns = (double)(view->to - view->from) / view->columns;
	double left = weft_view_clamped_x(view, span->start);
	double right = weft_view_clamped_x(view, span->end);
	double share = 1 - (double)span->idle / (double)MAX(span->end - span->start, 1);

	for (uint32_t column = (uint32_t)left; column < right; column++)
		gather(gathering, column, view->archive->places[span->place].region,
		       overlap(column, left, right) * column_ns * share);
}

bool weft_columns_read_tiers(const struct weft_view *view, const struct weft_palette *palette,
			     const struct weft_row *row, struct weft_columns *tiers, GError **error)
{
	const struct weft_lane *lane = &view->lanes->items[row->first];
	const struct weft_location *location = &view->archive->locations[lane->location];
	struct gathering gatherings[WEFT_MOST_TIERS];
	struct weft_cursor *cursor =
		weft_cursor_open(view->archive, WEFT_SPANS, lane->track, view->from, view->to);

	for (uint32_t i = 0; i < row->tiers; i++)
		gatherings[i] = begin(view, palette, row, &tiers[i]);
	for (const struct weft_span *span; (span = weft_cursor_next(cursor));)
		if (span->depth < row->tiers)
			gather_span(view, &gatherings[span->depth], span);

	bool ok = weft_cursor_close(cursor, error);

	for (uint32_t i = 0; i < row->tiers; i++) {
		if (ok && i == 0) {
			add_life(view, gatherings->alive, location->start, location->end);
			ok = gather_gaps(view, lane->location, location->start, location->end,
					 gatherings, error);
		}
		share_out(view, palette, &gatherings[i], &tiers[i]);
		clear(&gatherings[i]);
	}
	return ok;
}

void weft_columns_clear(struct weft_columns *columns)
{
	g_clear_pointer(&columns->shares, g_free);
	g_clear_pointer(&columns->first, g_free);
}
