#include "archive/bins.h"

#include "archive/columns.h"

/* A window decodes whole blocks, and needs a few thousand rows. */
enum {
	BLOCK_ROWS = 4096
};

struct weft_bin_share {
	int64_t ns;
	uint32_t key;
};

struct weft_bins *weft_bins_new(struct weft_output *output, struct weft_pyramid pyramid,
				const GArray *tier_keys)
{
	struct weft_bins *bins = g_new(struct weft_bins, 1);

	*bins = (struct weft_bins){.pyramid = pyramid,
				   .tier_keys = tier_keys,
				   .start = INT64_MAX,
				   .top = WEFT_LEVELS - 1};
	for (unsigned i = 0; i < WEFT_LEVELS; i++) {
		bins->levels[i].number = INT64_MIN;
		bins->levels[i].rows = weft_stream_open(output, pyramid.table, pyramid.owner + i);
	}
	return bins;
}

/* With each region's bins side by side, only their times take any room, or any time to decode. */
static void write_block(struct weft_stream *stream)
{
	struct weft_summary *rows = (void *)stream->rows;
	size_t size = stream->used * sizeof *rows;
	g_autofree struct weft_summary *copy = memcpy(g_malloc(size), rows, size);
	uint64_t keys[BLOCK_ROWS];
	uint32_t positions[BLOCK_ROWS];

	for (uint32_t i = 0; i < stream->used; i++)
		keys[i] = rows[i].region + 37 * rows[i].depth;
	weft_rows_group(keys, stream->used, positions);
	for (uint32_t i = 0; i < stream->used; i++)
		rows[positions[i]] = copy[i];
	weft_stream_flush(stream, NULL);
}

static inline void add_row(struct weft_stream *stream, struct weft_summary row)
{
	if (G_UNLIKELY(stream->used == stream->capacity) &&
	    (2 * stream->used > BLOCK_ROWS || !weft_stream_grow(stream)))
		write_block(stream);
	*weft_stream_add(stream, struct weft_summary) = row;
}

/* Empties the sums into a bin's list, or NULL. */
static void move_sums(struct weft_bins *bins, struct weft_bin *bin)
{
	if (bin && bin->count + bins->key_count > bin->capacity) {
		bin->capacity = 2 * (bin->count + bins->key_count);
		bin->shares = g_renew(struct weft_bin_share, bin->shares, bin->capacity);
	}
	for (uint32_t i = 0; i < bins->key_count; i++) {
		uint32_t key = bins->sums.keys[i];

		if (bin)
			bin->shares[bin->count++] =
				(struct weft_bin_share){bins->sums.ns[key], key};
		bins->sums.ns[key] = 0;
	}
	bins->key_count = 0;
}

/* Writes a level's bin and adds it to the one above, which is its parent. */
static void write_bin(struct weft_bins *bins, unsigned level)
{
	struct weft_bin *bin = &bins->levels[level];

	for (size_t i = 0; i < bin->count; i++)
		weft_bins_sum(bins, bin->shares[i].key, bin->shares[i].ns);
	bin->count = 0;
	for (uint32_t i = 0; i < bins->key_count; i++) {
		uint32_t key = bins->sums.keys[i];
		struct weft_tier_key meaning =
			bins->tier_keys ? g_array_index(bins->tier_keys, struct weft_tier_key, key)
					: (struct weft_tier_key){key, 0};

		add_row(&bin->rows, (struct weft_summary){bin->number, bins->sums.ns[key],
							  meaning.region, meaning.depth});
	}
	move_sums(bins, level < bins->top ? bin + 1 : NULL);
}

/* Moves to the finest bin that holds a time, closing the bins that do not. */
static void move_to(struct weft_bins *bins, int64_t time)
{
	int64_t last = time | ((INT64_C(1) << bins->finest) - 1);

	bins->bin_end = MIN(last, INT64_MAX - 1) + 1;
	for (unsigned i = bins->finest; i <= bins->top && bins->levels[i].number != time >> i;
	     i++) {
		write_bin(bins, i);
		bins->levels[i].number = time >> i;
	}
}

/* Moves the part of a segment that lies in the finest bin into that. */
static inline void take_part(struct weft_bins *bins, struct weft_segment *rest)
{
	int64_t length = rest->end - rest->start;
	int64_t part = MIN(rest->end, bins->bin_end) - rest->start;
	int64_t busy = part == length || rest->busy == length
			       ? MIN(part, rest->busy)
			       : (int64_t)((double)rest->busy * (double)part / (double)length);

	if (busy > 0)
		weft_bins_sum(bins, rest->region, busy);
	rest->start += part;
	rest->busy -= busy;
}

/* Goes through the bins that begin before `time`. */
static void advance(struct weft_bins *bins, int64_t time)
{
	while (bins->bin_end < time) {
		uint32_t count = bins->rest_count;

		move_to(bins, count ? bins->bin_end : time - 1);
		bins->rest_count = 0;
		for (uint32_t layer = 0; layer < count; layer++) {
			struct weft_segment *rest = &bins->rests[layer];

			if (rest->start < rest->end)
				take_part(bins, rest);
			if (rest->start < rest->end)
				bins->rest_count = layer + 1;
		}
	}
}

void weft_bins_add_across(struct weft_bins *bins, int64_t start, int64_t end, int64_t busy,
			  uint32_t key, uint32_t layer)
{
	struct weft_segment rest = {start, end, busy, key, layer};

	advance(bins, start + 1);
	take_part(bins, &rest);
	if (rest.start == rest.end)
		return;
	if (layer >= bins->rest_capacity) {
		bins->rest_capacity = 2 * layer + 2;
		bins->rests = g_renew(struct weft_segment, bins->rests, bins->rest_capacity);
	}
	while (bins->rest_count <= layer)
		bins->rests[bins->rest_count++] = (struct weft_segment){0};
	bins->rests[layer] = rest;
}

/* The top is known only at the end, so until then every level is kept. */
bool weft_bins_begin_block(struct weft_bins *bins, int64_t from, int64_t to, uint32_t spans,
			   bool is_last)
{
	bins->start = MIN(bins->start, from);
	if (is_last)
		bins->top = weft_pyramid_top(bins->start, to);
	bins->finest = weft_pyramid_finest(bins->pyramid, from, to, spans);
	if (bins->finest > bins->top)
		return false;
	/* Finer levels sit this block out, so they pass on what they hold. */
	for (unsigned i = 0; i < bins->finest; i++) {
		write_bin(bins, i);
		bins->levels[i].number = INT64_MIN;
	}
	move_to(bins, from);
	return true;
}

void weft_bins_end_block(struct weft_bins *bins, int64_t to)
{
	advance(bins, to);
	bins->rest_count = 0;
	move_sums(bins, &bins->levels[bins->finest]);
}

void weft_bins_close(struct weft_bins *bins, int64_t to)
{
	bins->top = weft_pyramid_top(bins->start, to);
	for (unsigned i = 0; i < WEFT_LEVELS; i++) {
		struct weft_stream *rows = &bins->levels[i].rows;

		if (i <= bins->top)
			write_bin(bins, i);
		if (i <= bins->top && rows->used > 0)
			write_block(rows);
		rows->used = 0;
		weft_stream_close(rows);
		g_free(bins->levels[i].shares);
	}
	g_free(bins->rests);
	g_free(bins);
}
