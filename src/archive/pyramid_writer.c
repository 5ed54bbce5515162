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
	struct weft_output *output;
	uint32_t spans_per_bin;
	/* Add up the shares of one bin: while a block is walked, of the finest level's. */
	int64_t *sums;     /* by region */
	uint32_t *regions; /* whose sums are not 0 */
	uint32_t region_count;
	unsigned finest, top;
	int64_t bin_start, bin_end; /* of the finest level's bin */
	struct level levels[WEFT_LEVELS];
};

struct weft_pyramid_writer *weft_pyramid_writer_new(struct weft_output *output, uint32_t regions,
						    uint32_t spans_per_bin)
{
	struct weft_pyramid_writer *writer = g_new0(struct weft_pyramid_writer, 1);

	writer->output = output;
	writer->spans_per_bin = spans_per_bin;
	writer->sums = g_new0(int64_t, regions);
	writer->regions = g_new(uint32_t, regions);
	for (int i = 0; i < WEFT_LEVELS; i++)
		writer->levels[i].bin = INT64_MIN;
	return writer;
}

void weft_pyramid_writer_free(struct weft_pyramid_writer *writer)
{
	for (int i = 0; i < WEFT_LEVELS; i++) {
		weft_stream_close(&writer->levels[i].rows);
		g_free(writer->levels[i].shares);
	}
	g_free(writer->sums);
	g_free(writer->regions);
	g_free(writer);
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
	if (G_UNLIKELY(writer->sums[region] == 0))
		writer->regions[writer->region_count++] = region;
	writer->sums[region] += ns;
}

/* Empties the sums into a level's list, or NULL. */
static void move_sums(struct weft_pyramid_writer *writer, struct level *level)
{
	for (uint32_t i = 0; i < writer->region_count; i++) {
		if (level)
			add_share(level, writer->regions[i], writer->sums[writer->regions[i]]);
		writer->sums[writer->regions[i]] = 0;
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
		*weft_stream_add(&level->rows, struct weft_summary) = (struct weft_summary){
			level->bin, writer->sums[writer->regions[i]], writer->regions[i]};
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

void weft_pyramid_writer_add(struct weft_pyramid_writer *writer,
			     const struct weft_span_reader *reader, uint32_t block)
{
	if (block == 0) {
		writer->top = weft_pyramid_top(reader);
		for (unsigned i = 0; i <= writer->top; i++)
			writer->levels[i].rows =
				weft_stream_open(writer->output, WEFT_SUMMARIES,
						 weft_pyramid_owner(reader->track, i));
	}

	writer->finest = weft_pyramid_finest(reader, block, writer->spans_per_bin);
	if (writer->finest <= writer->top) {
		/* Finer levels sit this block out, so they pass on what they hold. */
		for (unsigned i = 0; i < writer->finest; i++) {
			write_bin(writer, i);
			writer->levels[i].bin = INT64_MIN;
		}
		writer->bin_end = INT64_MIN;
		weft_segments_visit(reader, add_segment, writer);
		move_sums(writer, &writer->levels[writer->finest]);
	}

	for (unsigned i = 0; block + 1 == reader->blocks.count && i <= writer->top; i++) {
		write_bin(writer, i);
		writer->levels[i].bin = INT64_MIN;
		weft_stream_close(&writer->levels[i].rows);
	}
}
