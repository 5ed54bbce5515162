#include "archive/pyramid_writer.h"

enum {
	RECENT_KEYS = 256
};

/* Numbers the pairs of region and depth that a track has. */
struct tiers {
	struct weft_bins *bins;
	GArray *keys;
	GHashTable *numbers; /* from a code to its number plus 1 */
	struct {
		size_t code; /* never 0 */
		uint32_t number;
	} recent[RECENT_KEYS];
	uint32_t capacity; /* of the bins' sums */
};

struct weft_pyramid_writer {
	struct weft_output *output;
	uint32_t track, spans_per_bin;
	int64_t flat_blocks;
	struct weft_bins *innermost;
	struct tiers *tiers; /* NULL until the track nests */
};

static struct weft_bins *new_bins(const struct weft_pyramid_writer *writer,
				  enum weft_pyramid_kind kind, const GArray *tier_keys)
{
	return weft_bins_new(writer->output,
			     weft_pyramid_of(writer->track, kind, writer->spans_per_bin),
			     tier_keys);
}

struct weft_pyramid_writer *weft_pyramid_writer_new(struct weft_output *output, uint32_t track,
						    uint32_t spans_per_bin)
{
	struct weft_pyramid_writer *writer = g_new(struct weft_pyramid_writer, 1);

	*writer = (struct weft_pyramid_writer){
		.output = output, .track = track, .spans_per_bin = spans_per_bin};
	writer->innermost = new_bins(writer, WEFT_PYRAMID_FLAT, NULL);
	return writer;
}

static void begin_nesting(struct weft_pyramid_writer *writer, int64_t time)
{
	struct tiers *tiers = writer->tiers = g_new0(struct tiers, 1);

	if (writer->flat_blocks > 0) {
		struct weft_stream divide = weft_stream_open(writer->output, WEFT_TIERS,
							     weft_pyramid_divide(writer->track));

		*weft_stream_add(&divide, struct weft_summary) =
			(struct weft_summary){.bin = writer->flat_blocks};
		weft_stream_close(&divide);
	}
	weft_bins_close(writer->innermost, time);
	writer->innermost = new_bins(writer, WEFT_PYRAMID_NESTED, NULL);
	tiers->keys = g_array_new(FALSE, FALSE, sizeof(struct weft_tier_key));
	tiers->numbers = g_hash_table_new(NULL, NULL);
	tiers->bins = new_bins(writer, WEFT_PYRAMID_TIERS, tiers->keys);
}

static void close_tiers(struct tiers *tiers, int64_t to)
{
	struct weft_bin_sums sums = tiers->bins->sums;

	weft_bins_close(tiers->bins, to);
	g_free(sums.ns);
	g_free(sums.keys);
	g_array_unref(tiers->keys);
	g_hash_table_unref(tiers->numbers);
	g_free(tiers);
}

static G_GNUC_NO_INLINE uint32_t number_key(struct tiers *tiers, size_t code,
					    struct weft_tier_key key)
{
	uint32_t known =
		GPOINTER_TO_UINT(g_hash_table_lookup(tiers->numbers, GSIZE_TO_POINTER(code)));
	struct weft_bin_sums *sums = &tiers->bins->sums;
	uint32_t number = tiers->keys->len;

	if (known)
		return known - 1;
	if (number == tiers->capacity) {
		tiers->capacity = MAX(16, 2 * number);
		sums->ns = g_renew(int64_t, sums->ns, tiers->capacity);
		sums->keys = g_renew(uint32_t, sums->keys, tiers->capacity);
	}
	sums->ns[number] = 0;
	g_array_append_val(tiers->keys, key);
	g_hash_table_insert(tiers->numbers, GSIZE_TO_POINTER(code), GUINT_TO_POINTER(number + 1));
	return number;
}

WEFT_INLINE void add_to_tiers(void *context, struct weft_segment segment)
{
	struct tiers *tiers = context;
	/* An odd multiplier spreads the regions of one depth over all the recent keys. */
	size_t code = (size_t)segment.region * (WEFT_PYRAMID_DEPTHS + 9) + segment.layer + 1;
	size_t slot = code % RECENT_KEYS;

	if (segment.layer >= WEFT_PYRAMID_DEPTHS)
		return;
	if (G_UNLIKELY(tiers->recent[slot].code != code)) {
		tiers->recent[slot].code = code;
		tiers->recent[slot].number = number_key(
			tiers, code, (struct weft_tier_key){segment.region, segment.layer});
	}
	segment.region = tiers->recent[slot].number;
	weft_bins_add(tiers->bins, segment);
}

WEFT_INLINE void sum_slice(struct weft_bins *bins, const struct weft_slice *slice, bool is_last,
			   enum weft_walk_kind kind, weft_segment_sink *sink, void *context)
{
	const struct weft_span *spans = slice->spans, *end = spans + slice->count;

	if (!weft_bins_begin_block(bins, spans->start, slice->to, slice->count, is_last))
		return;

	g_autofree struct weft_open_span *open =
		kind == WEFT_WALK_INNERMOST
			? g_new(struct weft_open_span, (size_t)spans->depth + slice->count)
			: NULL;
	struct weft_walk walk = {kind, slice->places, spans->start, slice->to, open,
				 0,    sink,          context};

	for (uint32_t i = 0; i < spans->depth; i++)
		weft_walk_span(&walk, &slice->ancestors[i].span);
	for (const struct weft_span *span = spans; span < end; span++)
		weft_walk_span(&walk, span);
	weft_walk_end(&walk);
	weft_bins_end_block(bins, slice->to);
}

void weft_pyramid_writer_add(struct weft_pyramid_writer *writer, const struct weft_slice *slice,
			     bool is_last, struct weft_bin_sums sums)
{
	uint32_t nested = 0;
	int64_t folded = 0;

	for (uint32_t i = 0; i < slice->count; i++) {
		nested |= slice->spans[i].depth;
		folded |= slice->spans[i].idle;
	}
	writer->innermost->sums = sums;
	if (nested && !writer->tiers)
		begin_nesting(writer, slice->spans[0].start);
	writer->flat_blocks += !writer->tiers;

	struct weft_bins *bins = writer->innermost;

	bins->sums = sums;
	if (nested || folded)
		sum_slice(bins, slice, is_last, WEFT_WALK_INNERMOST, weft_bins_add, bins);
	else
		sum_slice(bins, slice, is_last, WEFT_WALK_PLAIN, weft_bins_add, bins);
	if (writer->tiers)
		sum_slice(writer->tiers->bins, slice, is_last, WEFT_WALK_TIERS, add_to_tiers,
			  writer->tiers);
	if (!is_last)
		return;
	weft_bins_close(bins, slice->to);
	if (writer->tiers)
		close_tiers(writer->tiers, slice->to);
	g_free(writer);
}
