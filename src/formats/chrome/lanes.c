#include "formats/chrome/lanes.h"

#include "archive/heap.h"
#include "formats/kit/lane.h"

struct level {
	int64_t end;
	uint32_t flags;
};

struct weft_chrome_lane {
	uint64_t group;  /* first, as the key of its table */
	uint32_t number; /* from 1 among the further ones */
	struct weft_track_writer track;
	struct weft_stream attributes;
	struct level *levels; /* of the track's open spans */
	uint32_t capacity;
	int64_t folded_end; /* folded calls can have no span within them */
};

static struct weft_chrome_lane *new_lane(struct weft_track_writer track)
{
	struct weft_chrome_lane *lane = g_new0(struct weft_chrome_lane, 1);

	lane->folded_end = INT64_MIN;
	lane->track = track;
	lane->attributes = weft_stream_open(weft_builder_output(track.builder),
					    WEFT_SPAN_ATTRIBUTES, track.index);
	return lane;
}

static struct weft_chrome_lane *open_first(const struct weft_chrome_lanes *lanes)
{
	uint32_t track = lanes->actor->track;

	if (track == WEFT_NONE)
		track = weft_builder_add(lanes->builder, WEFT_TRACKS,
					 &(struct weft_track){.location = lanes->actor->location});
	return new_lane(weft_track_writer_open(lanes->builder, track));
}

/* Leaves the spans that end by `time`, but keeps `depth` of those that end just then. */
static inline void leave_until(struct weft_chrome_lane *lane, int64_t time, uint32_t depth)
{
	while (lane->track.depth > 0) {
		const struct level *level = &lane->levels[lane->track.depth - 1];

		if (level->end > time || (level->end == time && lane->track.depth <= depth))
			return;
		weft_track_leave(&lane->track, level->end, level->flags);
	}
}

static void close_lane(void *item)
{
	struct weft_chrome_lane *lane = item;

	leave_until(lane, INT64_MAX, 0);
	if (lane->number > 0)
		weft_lane_close(&lane->track, 0);
	else
		weft_track_writer_close(&lane->track, 0);
	weft_stream_close(&lane->attributes);
	g_free(lane->levels);
	g_free(lane);
}

/* Brings the lane up to the span's start, and says whether the span then nests in it. */
static inline bool admits(struct weft_chrome_lane *lane, int64_t start,
			  const struct weft_chrome_span *span)
{
	leave_until(lane, start, span->end == start ? span->depth : 0);
	return start >= lane->folded_end && (lane->track.depth == 0 || span->is_open_ended ||
					     span->end <= lane->levels[lane->track.depth - 1].end);
}

static inline int64_t enter(struct weft_chrome_lane *lane, int64_t start,
			    const struct weft_chrome_span *span)
{
	struct weft_track_writer *track = &lane->track;
	uint32_t depth = track->depth;

	if (G_UNLIKELY(!span->is_async && (span->calls > 1 || span->idle > 0))) {
		lane->folded_end = span->end;
		weft_track_add_folded(track, start, span->end, span->place, span->calls,
				      span->idle);
		return track->spans.number + track->spans.used - 1;
	}
	if (G_UNLIKELY(depth == lane->capacity))
		lane->levels = g_renew(struct level, lane->levels, lane->capacity = 2 * depth + 4);
	lane->levels[depth] = (struct level){
		depth ? MIN(span->end, lane->levels[depth - 1].end) : span->end, span->flags};
	return weft_track_enter(track, start, span->place);
}

static int64_t innermost_start(const struct weft_chrome_lane *lane)
{
	return lane->track.depth ? lane->track.open[lane->track.depth - 1].span.start : INT64_MIN;
}

static void release_ended(struct weft_chrome_lanes *lanes, int64_t time)
{
	for (struct weft_heap_entry *top; (top = weft_heap_top(lanes->busy)) && top->key <= time;) {
		struct weft_chrome_lane *lane = top->item;

		weft_heap_pop(lanes->busy);
		leave_until(lane, time, 0);
		if (g_hash_table_lookup(lanes->by_group, lane) == lane)
			g_hash_table_remove(lanes->by_group, lane);
		weft_heap_push(lanes->idle, (struct weft_heap_entry){lane->number, 0, lane});
	}
}

/* Takes the lowest of the further lanes that is empty. */
static struct weft_chrome_lane *occupy(struct weft_chrome_lanes *lanes, int64_t start,
				       const struct weft_chrome_span *span, bool *is_new)
{
	if (!lanes->further) {
		lanes->further = g_ptr_array_new_with_free_func(close_lane);
		lanes->by_group = g_hash_table_new(g_int64_hash, g_int64_equal);
		lanes->busy = weft_heap_new();
		lanes->idle = weft_heap_new();
	}
	release_ended(lanes, start);

	const struct weft_heap_entry *lowest = weft_heap_top(lanes->idle);
	struct weft_chrome_lane *lane = lowest ? lowest->item : NULL;

	*is_new = !lane;
	if (lane) {
		weft_heap_pop(lanes->idle);
	} else {
		uint32_t number = lanes->further->len + 1;
		g_autofree char *name =
			g_strdup_printf("%s %u", span->is_async ? "async" : "overlap", number);

		lane = new_lane(
			weft_lane_open(lanes->builder, lanes->actor->location, name, start));
		lane->number = number;
		g_ptr_array_add(lanes->further, lane);
	}
	lane->group = span->is_async ? span->group : 0;
	g_hash_table_add(lanes->by_group, lane);
	weft_heap_push(lanes->busy, (struct weft_heap_entry){span->end, lane->number, lane});
	return lane;
}

struct weft_chrome_laid weft_chrome_lanes_add(struct weft_chrome_lanes *lanes, int64_t start,
					      const struct weft_chrome_span *span,
					      struct weft_chrome_attributes attributes)
{
	struct weft_chrome_laid laid = {0};
	struct weft_chrome_lane *lane = NULL;

	if (!span->is_async) {
		if (G_UNLIKELY(!lanes->first))
			lanes->first = open_first(lanes);
		lane = admits(lanes->first, start, span) ? lanes->first : NULL;
	}
	if (lanes->further) {
		uint64_t group = span->is_async ? span->group : 0;
		struct weft_chrome_lane *kin = g_hash_table_lookup(lanes->by_group, &group);

		/* Of two spans around it, it belongs to the one that began later. */
		if (kin && admits(kin, start, span) && kin->track.depth > 0 &&
		    (!lane || innermost_start(kin) > innermost_start(lane)))
			lane = kin;
	}
	if (!lane)
		lane = occupy(lanes, start, span, &laid.needed_lane);
	laid.depth = lane->track.depth;
	laid.number = enter(lane, start, span);
	weft_chrome_attach(&lane->attributes, laid.number, attributes);
	if (lane != lanes->first)
		laid.number = WEFT_NO_SPAN;
	return laid;
}

int64_t weft_chrome_lanes_around(struct weft_chrome_lanes *lanes, int64_t time)
{
	if (!lanes->first)
		return WEFT_NO_SPAN;

	const struct weft_track_writer *track = &lanes->first->track;

	leave_until(lanes->first, time, UINT32_MAX);
	return track->depth ? track->open[track->depth - 1].number : WEFT_NO_SPAN;
}

void weft_chrome_lanes_close(struct weft_chrome_lanes *lanes)
{
	if (lanes->first) {
		const struct weft_stream *spans = &lanes->first->track.spans;

		lanes->actor->spans = spans->number + spans->used;
		close_lane(lanes->first);
	}
	if (lanes->further) {
		g_hash_table_unref(lanes->by_group);
		g_ptr_array_unref(lanes->further);
		g_array_unref(lanes->busy);
		g_array_unref(lanes->idle);
	}
}
