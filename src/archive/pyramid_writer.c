#include "archive/pyramid_writer.h"

#include "archive/pyramid.h"
#include "archive/segments.h"
#include "archive/stream.h"

struct share {
	int64_t ns;
	uint32_t region;
};

/* The bin that a level is filling. A region may be listed many times until the bin is closed. */
struct level {
	int64_t bin;
	struct share *shares;
	size_t count, capacity;
	struct weft_stream rows;
};

struct weft_pyramid_writer {
	uint32_t spans_per_bin;
	int64_t start;             /* of the track */
	struct weft_bin_sums sums; /* while a slice is walked, of the finest level's bin */
	uint32_t region_count;
	unsigned finest, top;
	int64_t bin_start, bin_end; /* of the finest level's bin */
	struct level levels[WEFT_LEVELS];
};

struct weft_pyramid_writer *weft_pyramid_writer_new(struct weft_output *output, uint32_t track,
						    uint32_t spans_per_bin)
{
	struct weft_pyramid_writer *writer = g_new0(struct weft_pyramid_writer, 1);

	writer->spans_per_bin = spans_per_bin;
	writer->start = INT64_MAX;
	writer->top = WEFT_LEVELS - 1;
	for (unsigned i = 0; i < WEFT_LEVELS; i++) {
		writer->levels[i].bin = INT64_MIN;
		writer->levels[i].rows =
			weft_stream_open(output, WEFT_SUMMARIES, weft_pyramid_owner(track, i));
	}
	return writer;
}

static inline void add_share(struct level *level, uint32_t region, int64_t ns)
{
	if (G_UNLIKELY(level->count == level->capacity)) {
		level->capacity = MAX(64, 2 * level->capacity);
		level->shares = g_renew(struct share, level->shares, level->capacity);
	}
	level->shares[level->count++] = (struct share){ns, region};
}

static inline void add_to_sums(struct weft_pyramid_writer *writer, uint32_t region, int64_t ns)
{
	if (G_UNLIKELY(writer->sums.ns[region] == 0))
		writer->sums.regions[writer->region_count++] = region;
	writer->sums.ns[region] += ns;
}

/* Empties the sums into a level's list, or NULL. */
static void move_sums(struct weft_pyramid_writer *writer, struct level *level)
{
	for (uint32_t i = 0; i < writer->region_count; i++) {
		if (level)
			add_share(level, writer->sums.regions[i],
				  writer->sums.ns[writer->sums.regions[i]]);
		writer->sums.ns[writer->sums.regions[i]] = 0;
	}
	writer->region_count = 0;
}

/* Writes a level's bin and adds it to the one above, which is its parent. */
static void write_bin(struct weft_pyramid_writer *writer, unsigned index)
{
	struct level *level = &writer->levels[index];

	for (size_t i = 0; i < level->count; i++)
		add_to_sums(writer, level->shares[i].region, level->shares[i].ns);
	level->count = 0;
	for (uint32_t i = 0; i < writer->region_count; i++)
		*weft_stream_add(&level->rows, struct weft_summary) =
			(struct weft_summary){level->bin, writer->sums.ns[writer->sums.regions[i]],
					      writer->sums.regions[i], 0};
	move_sums(writer, index < writer->top ? level + 1 : NULL);
}

/* Moves to a bin of the finest level, closing the bins that do not contain it. */
static void move_to(struct weft_pyramid_writer *writer, int64_t bin)
{
	for (unsigned i = writer->finest; i <= writer->top; i++, bin >>= 2) {
		if (writer->levels[i].bin == bin)
			break;
		write_bin(writer, i);
		writer->levels[i].bin = bin;
	}
}

static G_GNUC_NO_INLINE void add_across_bins(struct weft_pyramid_writer *writer,
					     struct weft_segment segment)
{
	unsigned shift = 2 * writer->finest;

	while (segment.start < segment.end) {
		int64_t bin = segment.start >> shift;
		int64_t length = segment.end - segment.start;
		int64_t part = MIN(length, (bin + 1) * (INT64_C(1) << shift) - segment.start);
		int64_t busy =
			part == length || segment.busy == length
				? MIN(part, segment.busy)
				: (int64_t)((double)segment.busy * (double)part / (double)length);

		move_to(writer, bin);
		writer->bin_start = bin * (INT64_C(1) << shift);
		writer->bin_end = writer->bin_start + (INT64_C(1) << shift);
		if (busy > 0)
			add_to_sums(writer, segment.region, busy);
		segment.start += part;
		segment.busy -= busy;
	}
}

static inline void add_segment(void *context, struct weft_segment segment)
{
	struct weft_pyramid_writer *writer = context;

	if (G_LIKELY(segment.end <= writer->bin_end && segment.start >= writer->bin_start &&
		     segment.busy > 0))
		add_to_sums(writer, segment.region, segment.busy);
	else
		add_across_bins(writer, segment);
}

static void finish(struct weft_pyramid_writer *writer)
{
	for (unsigned i = 0; i < WEFT_LEVELS; i++) {
		if (i <= writer->top)
			write_bin(writer, i);
		else
			writer->levels[i].rows.used = 0;
		weft_stream_close(&writer->levels[i].rows);
		g_free(writer->levels[i].shares);
	}
	g_free(writer);
}

/* The top is known only at the end, so until then every level is kept. */
void weft_pyramid_writer_add(struct weft_pyramid_writer *writer, const struct weft_slice *slice,
			     bool is_last, struct weft_bin_sums sums)
{
	writer->sums = sums;
	writer->start = MIN(writer->start, slice->spans[0].start);
	if (is_last)
		writer->top = MIN(writer->top, weft_pyramid_top(writer->start, slice->to));
	writer->finest = weft_pyramid_finest(slice->spans[0].start, slice->to, slice->count,
					     writer->spans_per_bin);
	if (writer->finest <= writer->top) {
		/* Finer levels sit this slice out, so they pass on what they hold. */
		for (unsigned i = 0; i < writer->finest; i++) {
			write_bin(writer, i);
			writer->levels[i].bin = INT64_MIN;
		}
		writer->bin_end = INT64_MIN;
		weft_segments_visit(slice, add_segment, writer);
		move_sums(writer, &writer->levels[writer->finest]);
	}
	if (is_last)
		finish(writer);
}
