#include "archive/mix.h"

#include "archive/cursor.h"
#include "archive/pyramid.h"
#include "archive/segments.h"
#include "archive/spans.h"

struct window {
	int64_t from, to;
	uint32_t columns;
	double width, per_ns; /* of a column, and its inverse */
	weft_mix_sink *sink;
	void *context;
};

static inline void spread(void *context, struct weft_segment segment)
{
	const struct window *window = context;

	if (segment.end <= window->from || segment.start >= window->to || segment.busy <= 0)
		return;

	int64_t length = segment.end - segment.start;
	double share = segment.busy == length ? 1 : (double)segment.busy / (double)length;
	double start = (double)(MAX(segment.start, window->from) - window->from);
	double end = (double)(MIN(segment.end, window->to) - window->from);
	uint32_t column = MIN((uint32_t)(start * window->per_ns), window->columns - 1);

	for (; start < end; column++) {
		double edge =
			column + 1 < window->columns ? MIN(end, (column + 1) * window->width) : end;

		if (edge > start) {
			window->sink(window->context, column, segment.region,
				     (edge - start) * share);
			start = edge;
		}
	}
}

static bool spread_bins(const struct weft_span_reader *reader, unsigned level,
			struct window *window, GError **error)
{
	unsigned shift = 2 * level;
	int64_t size = INT64_C(1) << shift;
	int64_t first = reader->blocks.items[0].first;
	int64_t last = reader->archive->tracks[reader->track].end;
	struct weft_cursor *cursor = weft_cursor_open(
		reader->archive, WEFT_SUMMARIES, weft_pyramid_owner(reader->track, level),
		window->from >> shift, (window->to - 1) >> shift);

	/* The first and last bins reach past the track, but none of their time lies there. */
	for (const struct weft_summary *row; (row = weft_cursor_next(cursor));)
		spread(window, (struct weft_segment){MAX(row->bin * size, first),
						     MIN(row->bin * size + size, last), row->ns,
						     row->region});
	return weft_cursor_close(cursor, error);
}

bool weft_mix_read(const struct weft_archive *archive, uint32_t track, int64_t from, int64_t to,
		   uint32_t columns, weft_mix_sink *sink, void *context, GError **error)
{
	g_auto(weft_span_reader_t) reader = weft_span_reader_open(archive, track);

	if (reader.blocks.count == 0 || columns == 0 || to <= from)
		return true;

	double width = ((double)to - (double)from) / columns;
	struct window window = {from, to, columns, width, 1 / width, sink, context};
	/* The levels whose bins are no wider than a column, of which the coarsest serves. */
	unsigned levels =
		MIN(weft_pyramid_fit(from, to, columns),
		    weft_pyramid_top(reader.blocks.items[0].first, archive->tracks[track].end) + 1);

	if (levels > 0 && !spread_bins(&reader, levels - 1, &window, error))
		return false;
	for (uint32_t block = weft_span_reader_seek(&reader, from);
	     block < reader.blocks.count && reader.blocks.items[block].first < to; block++) {
		if (weft_pyramid_finest(reader.blocks.items[block].first,
					weft_span_reader_block_end(&reader, block),
					reader.blocks.items[block].rows,
					archive->overview->spans_per_bin) < levels)
			continue;
		if (!weft_span_reader_load(&reader, block, error))
			return false;
		weft_segments_visit(&(struct weft_slice){(const void *)reader.ancestors->data,
							 reader.spans, reader.count, reader.to,
							 archive->places},
				    spread, &window);
	}
	return true;
}
