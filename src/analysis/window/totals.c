#include "analysis/window/totals.h"

#include "archive/cursor.h"
#include "archive/digest.h"
#include "archive/order.h"

#include "archive/parallel.h"
#include "archive/stretches.h"

#include <math.h>

/* Tracks are read side by side until they may have this many totals between them. */
enum {
	BATCH_TOTALS = 1 << 18
};

struct batch {
	const struct weft_scope *scope;
	struct weft_track_totals *tracks;
	GAsyncQueue *tallies;
};

struct walk {
	const struct weft_scope *scope;
	struct weft_span_reader *reader;
	struct weft_tally *tally;
};

struct weft_tally *weft_tally_for(const struct weft_archive *archive)
{
	struct weft_tally *tally = weft_tally_new();

	weft_tally_grow(tally, archive->counts[WEFT_PLACES], archive->counts[WEFT_REGIONS]);
	return tally;
}

/* When each folded call came is not known, so their pauses are taken to be spread evenly. */
static int64_t idle_until(const struct weft_span *span, int64_t time)
{
	if (time >= span->end)
		return span->idle;
	return llround((double)span->idle * (double)(time - span->start) /
		       (double)(span->end - span->start));
}

static inline void clip(struct weft_span *span, int64_t from, int64_t to)
{
	if (G_LIKELY(span->start >= from && span->end <= to))
		return;

	int64_t start = CLAMP(span->start, from, to), end = CLAMP(span->end, from, to);

	if (span->end < from)
		span->calls = 0;
	if (span->idle != 0)
		span->idle = start < end ? MIN(idle_until(span, end) - idle_until(span, start),
					       end - start)
					 : 0;
	span->start = start;
	span->end = end;
}

bool weft_block_tally(struct weft_span_reader *reader, uint32_t block, int64_t from, int64_t to,
		      bool opens, struct weft_tally *tally, GError **error)
{
	if (!weft_span_reader_load(reader, block, error))
		return false;

	struct weft_long_span *ancestors = (void *)reader->ancestors->data;
	struct weft_slice slice = {.ancestors = ancestors,
				   .spans = reader->spans,
				   .to = MIN(to, reader->to),
				   .places = reader->archive->places};

	from = MAX(from, reader->from);
	if (from > slice.to)
		return true;
	for (guint i = 0; i < reader->ancestors->len; i++) {
		ancestors[i].span.calls *= opens;
		clip(&ancestors[i].span, from, slice.to);
	}
	for (; slice.count < reader->count && reader->spans[slice.count].start <= to; slice.count++)
		clip(&reader->spans[slice.count], from, slice.to);
	weft_tally_add(tally, &slice);
	return true;
}

static bool add_stretch(void *context, const struct weft_stretch *stretch, GError **error)
{
	const struct walk *walk = context;
	uint32_t first = (uint32_t)(stretch->blocks.items - walk->reader->blocks.items);

	for (uint32_t i = 0; !stretch->whole && i < stretch->blocks.count; i++)
		if (!weft_block_tally(walk->reader, first + i, walk->scope->from, walk->scope->to,
				      false, walk->tally, error))
			return false;
	for (uint32_t i = 0; stretch->whole && i < stretch->count; i++) {
		struct weft_total total = weft_digest_total(&stretch->rows[i]);

		weft_tally_add_total(walk->tally, &total);
	}
	return true;
}

static bool add_whole_track(const struct weft_archive *archive, uint32_t track,
			    struct weft_tally *tally, GError **error)
{
	struct weft_cursor *cursor =
		weft_cursor_open(archive, WEFT_TRACK_TOTALS, track, WEFT_EARLIEST, WEFT_LATEST);

	for (const struct weft_total *total; (total = weft_cursor_next(cursor));)
		weft_tally_add_total(tally, total);
	return weft_cursor_close(cursor, error);
}

/* The blocks at the window's edges are decoded, and those between them read from their digests. */
static bool add_track(const struct weft_scope *scope, uint32_t track, struct weft_tally *tally,
		      GError **error)
{
	g_auto(weft_span_reader_t) reader = weft_span_reader_open(scope->archive, track);
	const struct weft_block *blocks = reader.blocks.items;
	int64_t from = scope->from, to = scope->to, end = scope->archive->tracks[track].end;

	if (reader.blocks.count == 0 || to < blocks[0].first || from > end)
		return true;
	if (from <= blocks[0].first && to >= end)
		return add_whole_track(scope->archive, track, tally, error);

	uint32_t first = weft_span_reader_seek(&reader, from);

	if (from > blocks[0].first &&
	    !weft_block_tally(&reader, first++, from, to, true, tally, error))
		return false;

	uint32_t last = first;

	while (last < reader.blocks.count && weft_span_reader_block_end(&reader, last) <= to)
		last++;
	return weft_stretches_visit(scope->archive, WEFT_TIME_DIGESTS,
				    (struct weft_blocks){blocks + first, last - first}, add_stretch,
				    &(struct walk){scope, &reader, tally}, error) &&
	       (last == reader.blocks.count || blocks[last].first > to ||
		weft_block_tally(&reader, last, from, to, false, tally, error));
}

static bool read_track(void *context, uint32_t index, GError **error)
{
	const struct batch *batch = context;
	struct weft_track_totals *track = &batch->tracks[index];
	struct weft_tally *tally = g_async_queue_try_pop(batch->tallies);

	tally = tally ? tally : weft_tally_for(batch->scope->archive);

	bool sound = add_track(batch->scope, track->track, tally, error);

	track->totals = weft_tally_take(tally);
	g_async_queue_push(batch->tallies, tally);
	return sound;
}

static int compare_groups(const void *a, const void *b)
{
	return WEFT_ORDER(((const struct weft_track_totals *)a)->group,
			  ((const struct weft_track_totals *)b)->group);
}

static GArray *list_tracks(const struct weft_scope *scope)
{
	const struct weft_archive *archive = scope->archive;
	GArray *list = g_array_new(FALSE, FALSE, sizeof(struct weft_track_totals));
	g_autofree bool *met = g_new0(bool, archive->counts[WEFT_LOCATIONS]);

	for (uint32_t i = 0; i < archive->counts[WEFT_TRACKS]; i++) {
		uint32_t location = archive->tracks[i].location;
		int64_t start = MAX(archive->locations[location].start, scope->from);
		int64_t end = MIN(archive->locations[location].end, scope->to);
		struct weft_track_totals track = {.track = i,
						  .group = weft_scope_track_group(scope, i),
						  .is_first = !met[location]};

		track.life = track.is_first && end > start ? weft_minus(end, start) : 0;
		if (track.group == WEFT_NONE)
			continue;
		met[location] = true;
		g_array_append_val(list, track);
	}
	g_array_sort(list, compare_groups);
	return list;
}

static uint32_t batch_size(const struct batch *batch, uint32_t left)
{
	const struct weft_archive *archive = batch->scope->archive;
	uint32_t size = 0, cores = weft_core_count();

	for (uint64_t totals = 0; size < left && (size < cores || totals < BATCH_TOTALS); size++)
		totals += 1 + MIN((uint64_t)archive->tracks[batch->tracks[size].track].spans,
				  archive->counts[WEFT_PLACES]);
	return size;
}

bool weft_track_totals_read(const struct weft_scope *scope, weft_track_totals_sink *sink,
			    void *context, GError **error)
{
	g_autoptr(GArray) list = list_tracks(scope);
	g_autoptr(GAsyncQueue) tallies = g_async_queue_new_full((GDestroyNotify)weft_tally_free);
	struct batch batch = {scope, (struct weft_track_totals *)list->data, tallies};
	bool sound = true;

	for (uint32_t left = list->len; sound && left > 0;) {
		uint32_t size = batch_size(&batch, left);

		sound = weft_parallel_for(size, read_track, &batch, error);
		for (; size > 0; size--, batch.tracks++) {
			struct weft_track_totals *track = batch.tracks;

			track->ends_group = --left == 0 || track[1].group != track->group;
			if (sound)
				sink(context, track);
			g_clear_pointer(&track->totals, g_array_unref);
		}
	}
	return sound;
}
