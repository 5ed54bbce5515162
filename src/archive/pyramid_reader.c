#include "archive/pyramid_reader.h"

#include "archive/pyramid.h"
#include "archive/spans.h"

struct reading {
	struct weft_span_reader spans;
	int64_t from, to;
	uint32_t columns;
	struct weft_mix *mixes; /* NULL when only the cost is wanted */
	uint32_t tiers;
	int64_t cost;
};

/* One level of a pyramid, whose spans lie between `start` and `end`. */
struct level {
	unsigned shift;
	int64_t start, end;
};

WEFT_INLINE void add_to_tier(void *context, struct weft_segment segment)
{
	const struct reading *reading = context;

	if (segment.layer < reading->tiers)
		weft_mix_add(&reading->mixes[segment.layer], segment);
}

/* The scan is a copy, so that it can live in registers. */
WEFT_INLINE bool walk_spans(struct reading *reading, struct weft_span_scan scan,
			    enum weft_walk_kind kind, weft_segment_sink *sink, void *context)
{
	struct weft_span_reader *reader = &reading->spans;
	uint32_t count = reader->count;
	int64_t to = reading->to;
	g_autofree struct weft_open_span *open =
		kind == WEFT_WALK_INNERMOST
			? g_new(struct weft_open_span, (size_t)scan.depth + MIN(count, scan.levels))
			: NULL;
	struct weft_walk walk = {
		kind, reader->archive->places, reader->from, reader->to, open, 0, sink, context};

	for (guint i = 0; i < reader->ancestors->len; i++)
		weft_walk_span(&walk,
			       &g_array_index(reader->ancestors, struct weft_long_span, i).span);
	for (uint32_t i = 0; i < count; i++) {
		struct weft_span span;

		if (!weft_span_scan_next(&scan, reader, i, kind == WEFT_WALK_PLAIN, &span))
			return false;
		if (span.start >= to)
			break;
		weft_walk_span(&walk, &span);
	}
	weft_walk_end(&walk);
	return true;
}

static bool read_spans(struct reading *reading, uint32_t block, GError **error)
{
	struct weft_span_scan scan;
	bool sound;

	if (!weft_span_reader_scan(&reading->spans, block, &scan, error))
		return false;
	if (scan.plain)
		sound = walk_spans(reading, scan, WEFT_WALK_PLAIN, weft_mix_add, reading->mixes);
	else if (reading->tiers)
		sound = walk_spans(reading, scan, WEFT_WALK_TIERS, add_to_tier, reading);
	else
		sound = walk_spans(reading, scan, WEFT_WALK_INNERMOST, weft_mix_add,
				   reading->mixes);
	return sound || weft_store_damaged(reading->spans.archive->store, "spans", error);
}

/* For a bin inside the window. It reaches into two columns at most, and whether it does is a coin
 * toss, so there is no branch. */
static inline void share_bin(const struct weft_mix *mix, struct weft_mix_cell *cells, int64_t start,
			     int64_t ns, int64_t width, int64_t per_width)
{
	uint64_t left = weft_mix_scale(mix, start - mix->from);
	int64_t amount = weft_mix_scale(mix, ns);
	int64_t beyond = (int64_t)(left % WEFT_MIX_ONE) + width - WEFT_MIX_ONE;
	int64_t spilt = ((beyond & ~(beyond >> 63)) * per_width >> 31) * amount >> 31;

	cells[left / WEFT_MIX_ONE].part += amount - spilt;
	cells[left / WEFT_MIX_ONE + 1].part += spilt;
}

WEFT_INLINE void add_bins(const struct reading *reading, struct level level,
			  const struct weft_unpacked *block, uint32_t count, bool tiered)
{
	struct weft_residuals regions = block->columns[0], depths = block->columns[1];
	struct weft_residuals steps = block->columns[1 + tiered], sums = block->columns[2 + tiered];
	int64_t size = INT64_C(1) << level.shift;
	int64_t first = MAX(reading->from, level.start) >> level.shift;
	int64_t last = (MIN(reading->to, level.end) - 1) >> level.shift;
	int64_t width = weft_mix_scale(reading->mixes, size), bin = steps.seed;
	int64_t per_width = (INT64_C(1) << 62) / MAX(width, 1);

	for (uint32_t i = 0; i < count; i++) {
		uint64_t depth = tiered ? weft_residual(depths, i) : 0;

		bin = (int64_t)((uint64_t)bin + weft_residual(steps, i));
		if (bin < first || bin > last || (tiered && depth >= reading->tiers))
			continue;

		struct weft_mix *mix = &reading->mixes[depth];
		uint32_t region = (uint32_t)weft_residual(regions, i);
		struct weft_mix_cell *cells = weft_mix_recall(mix, region);
		int64_t start = bin * size,
			ns = (int64_t)MIN(weft_residual(sums, i), (uint64_t)size);

		/* The first and last bins reach past the spans, but none of their time lies there.
		 */
		if (G_UNLIKELY(!cells || bin == first || bin == last))
			weft_mix_add_region(mix, region, MAX(start, level.start),
					    MIN(start + (size - 1), level.end - 1) + 1, ns);
		else
			share_bin(mix, cells, start, ns, width, per_width);
	}
}

static bool read_bins(struct reading *reading, struct weft_pyramid pyramid, struct level level,
		      GError **error)
{
	const struct weft_store *store = reading->spans.archive->store;
	struct weft_blocks blocks =
		weft_store_find(store, pyramid.table, pyramid.owner + level.shift);

	for (const struct weft_block *block = blocks.items; block < blocks.items + blocks.count;
	     block++) {
		struct weft_unpacked unpacked;

		if (block->last < reading->from >> level.shift ||
		    block->first > (reading->to - 1) >> level.shift)
			continue;
		reading->cost += block->rows;
		if (!reading->mixes)
			continue;
		if (!weft_store_unpack(store, block, &unpacked, error))
			return false;
		if (pyramid.table == WEFT_TIERS)
			add_bins(reading, level, &unpacked, block->rows, true);
		else
			add_bins(reading, level, &unpacked, block->rows, false);
	}
	return true;
}

/* The pyramid is that of the blocks from `first` up to `end`. */
static bool read_pyramid(struct reading *reading, enum weft_pyramid_kind kind, uint32_t first,
			 uint32_t end, GError **error)
{
	if (first == end)
		return true;

	const struct weft_span_reader *spans = &reading->spans;
	const struct weft_block *blocks = spans->blocks.items;
	struct weft_pyramid pyramid =
		weft_pyramid_of(spans->track, kind, spans->archive->overview->spans_per_bin);
	int64_t start = blocks[first].first, stop = weft_span_reader_block_end(spans, end - 1);
	/* The levels whose bins are no wider than a column, of which the coarsest serves. */
	unsigned levels = MIN(weft_pyramid_fit(reading->from, reading->to, reading->columns),
			      weft_pyramid_top(start, stop) + 1);

	if (MAX(start, reading->from) >= MIN(stop, reading->to))
		return true;
	if (levels > 0 &&
	    !read_bins(reading, pyramid, (struct level){levels - 1, start, stop}, error))
		return false;
	for (uint32_t block = MAX(weft_span_reader_seek(spans, reading->from), first);
	     block < end && blocks[block].first < reading->to; block++) {
		if (weft_pyramid_finest(pyramid, blocks[block].first,
					weft_span_reader_block_end(spans, block),
					blocks[block].rows) < levels)
			continue;
		reading->cost += blocks[block].rows;
		if (reading->mixes && !read_spans(reading, block, error))
			return false;
	}
	return true;
}

static uint32_t count_flat_blocks(const struct weft_span_reader *spans)
{
	if (spans->archive->tracks[spans->track].levels <= 1)
		return spans->blocks.count;

	struct weft_blocks divide = weft_store_find(spans->archive->store, WEFT_TIERS,
						    weft_pyramid_divide(spans->track));

	return divide.count ? MIN((uint64_t)divide.items->first, spans->blocks.count) : 0;
}

static bool read_track(struct reading *reading, GError **error)
{
	uint32_t flat = count_flat_blocks(&reading->spans);
	bool sound =
		read_pyramid(reading, WEFT_PYRAMID_FLAT, 0, flat, error) &&
		read_pyramid(reading, reading->tiers ? WEFT_PYRAMID_TIERS : WEFT_PYRAMID_NESTED,
			     flat, reading->spans.blocks.count, error);

	weft_span_reader_close(&reading->spans);
	return sound;
}

bool weft_pyramid_read(const struct weft_archive *archive, uint32_t track, struct weft_mix *mixes,
		       uint32_t tiers, GError **error)
{
	return read_track(&(struct reading){weft_span_reader_open(archive, track), mixes->from,
					    mixes->to, mixes->columns, mixes, tiers, 0},
			  error);
}

int64_t weft_pyramid_cost(const struct weft_archive *archive, uint32_t track, int64_t from,
			  int64_t to, uint32_t columns, uint32_t tiers)
{
	struct reading reading = {
		weft_span_reader_open(archive, track), from, to, columns, NULL, tiers, 0};

	read_track(&reading, NULL);
	return reading.cost;
}
