/* Gives the builder all that lies on a location, in order of time, and binds flows to spans. */
#include "formats/chrome/lanes.h"
#include "formats/chrome/reader.h"
#include "formats/kit/progress.h"

enum {
	MOST_FURTHER_LANES = 1 << 17,
	MOST_WAITING_BYTES = 16 << 20,
	PROGRESS_RECORDS = 65536,
};

/* What is being written for one actor. */
struct desk {
	struct weft_chrome_lanes lanes;
	struct weft_stream events, event_attributes, samples, gaps;
	GPtrArray *waiting;  /* copies of the points that bind to its next span; or NULL */
	int64_t turned_away; /* such points for which there was no room */
};

struct replay {
	struct weft_chrome_reader *reader;
	struct desk **desks; /* by actor, made when needed */
	uint32_t further_lanes;
	size_t waiting_bytes;
};

static struct desk *open_desk(const struct weft_chrome_reader *reader, uint32_t index)
{
	struct weft_chrome_actor *actor = g_ptr_array_index(reader->actors.all, index);
	struct weft_output *output = weft_builder_output(reader->builder);
	struct desk *desk = g_new(struct desk, 1);

	*desk = (struct desk){.lanes = {.builder = reader->builder, .actor = actor},
			      .events = weft_stream_open(output, WEFT_EVENTS, actor->location),
			      .event_attributes = weft_stream_open(output, WEFT_EVENT_ATTRIBUTES,
								   actor->location),
			      .samples = weft_stream_open(output, WEFT_SAMPLES, actor->location),
			      .gaps = weft_stream_open(output, WEFT_GAPS, actor->location)};
	return desk;
}

static void bind(const struct replay *replay, const struct desk *desk,
		 struct weft_chrome_point point, int64_t span,
		 struct weft_chrome_attributes attributes)
{
	const struct weft_chrome_actor *actor = desk->lanes.actor;

	/* Only the first track of a location has calls. */
	if (actor->home && actor->home != actor)
		span = WEFT_NO_SPAN;
	point.calls = (struct weft_calls){span, span, actor->location, actor->location};
	weft_chrome_put(
		replay->reader->points,
		(struct weft_sort_key){(int64_t)point.family, (int64_t)point.id, point.time},
		&point, sizeof point, attributes);
}

/* `start` is that of the next span, or NULL if none comes. */
static void bind_waiting(struct replay *replay, struct desk *desk, const int64_t *start,
			 int64_t span)
{
	for (guint i = 0; i < desk->waiting->len; i++) {
		const struct weft_sorted *record = g_ptr_array_index(desk->waiting, i);
		struct weft_chrome_point point = *(const struct weft_chrome_point *)record->bytes;

		point.arrival = start ? *start : point.time;
		bind(replay, desk, point, span, weft_chrome_attributes_of(record, sizeof point));
		replay->waiting_bytes -= record->size;
	}
	g_clear_pointer(&desk->waiting, g_ptr_array_unref);
}

static void play_point(struct replay *replay, struct desk *desk, const struct weft_sorted *record)
{
	const struct weft_chrome_point *point = (const void *)record->bytes;

	if (point->binds_to_next && replay->waiting_bytes < MOST_WAITING_BYTES) {
		if (!desk->waiting)
			desk->waiting = g_ptr_array_new_with_free_func(g_free);
		g_ptr_array_add(desk->waiting, g_memdup2(record, sizeof *record + record->size));
		replay->waiting_bytes += record->size;
		return;
	}
	desk->turned_away += point->binds_to_next;
	bind(replay, desk, *point,
	     point->binds_to_next ? WEFT_NO_SPAN
				  : weft_chrome_lanes_around(&desk->lanes, point->time),
	     weft_chrome_attributes_of(record, sizeof *point));
}

static bool play_span(struct replay *replay, struct desk *desk, const struct weft_sorted *record,
		      GError **error)
{
	struct weft_chrome_reader *reader = replay->reader;
	const struct weft_chrome_span *span = (const void *)record->bytes;
	int64_t start = record->key.first;
	struct weft_chrome_laid laid = weft_chrome_lanes_add(
		&desk->lanes, start, span, weft_chrome_attributes_of(record, sizeof *span));

	reader->notes[WEFT_CHROME_OVERLAPPING] +=
		!span->is_async && laid.number == WEFT_NO_SPAN && laid.depth == 0;
	if (desk->waiting && !span->is_async)
		bind_waiting(replay, desk, &start, laid.number);
	if (G_UNLIKELY(desk->turned_away) && !span->is_async) {
		reader->notes[WEFT_CHROME_NO_ROOM_TO_WAIT] += desk->turned_away;
		desk->turned_away = 0;
	}
	if (span->direction)
		bind(replay, desk,
		     (struct weft_chrome_point){
			     .family = WEFT_CHROME_BIND_ID_FAMILY,
			     .id = span->bind_id,
			     .time = start,
			     .arrival = start,
			     .region = weft_chrome_region(&reader->names, span->place),
			     .communicator = WEFT_NONE,
			     .peer = WEFT_NONE,
			     .direction = span->direction},
		     laid.number, (struct weft_chrome_attributes){0});
	if (G_UNLIKELY(laid.depth >= WEFT_DEEPEST_NESTING))
		return weft_fail(error, WEFT_CHROME_TOO_DEEP, reader->import->input->path,
				 WEFT_DEEPEST_NESTING);
	return (replay->further_lanes += laid.needed_lane) <= MOST_FURTHER_LANES ||
	       weft_fail(error, "%s: async and overlapping spans need more than %d lanes",
			 reader->import->input->path, MOST_FURTHER_LANES);
}

static bool play(struct replay *replay, const struct weft_sorted *record, GError **error)
{
	const struct weft_chrome_head *head = (const void *)record->bytes;
	const struct weft_chrome_instant *instant = (const void *)head;
	int64_t time = record->key.first;

	if (G_UNLIKELY(!replay->desks[head->actor]))
		replay->desks[head->actor] = open_desk(replay->reader, head->actor);

	struct desk *desk = replay->desks[head->actor];

	switch (head->kind) {
	case WEFT_CHROME_SPAN:
		return play_span(replay, desk, record, error);
	case WEFT_CHROME_INSTANT:
		weft_chrome_attach(&desk->event_attributes, desk->events.number + desk->events.used,
				   weft_chrome_attributes_of(record, sizeof *instant));
		*weft_stream_add(&desk->events, struct weft_event) =
			(struct weft_event){time, instant->place};
		break;
	case WEFT_CHROME_SAMPLE:
		*weft_stream_add(&desk->samples, struct weft_sample) =
			weft_chrome_settle_sample(&replay->reader->names, time, (const void *)head);
		break;
	case WEFT_CHROME_GAP:
		*weft_stream_add(&desk->gaps, struct weft_gap) =
			(struct weft_gap){time, instant->end, instant->cause};
		break;
	default:
		play_point(replay, desk, record);
	}
	return true;
}

static void close_desk(struct replay *replay, struct desk *desk)
{
	if (desk->waiting)
		bind_waiting(replay, desk, NULL, WEFT_NO_SPAN);
	weft_chrome_lanes_close(&desk->lanes);
	weft_stream_close(&desk->events);
	weft_stream_close(&desk->event_attributes);
	weft_stream_close(&desk->samples);
	weft_stream_close(&desk->gaps);
	g_free(desk);
}

bool weft_chrome_replay(struct weft_chrome_reader *reader, GError **error)
{
	const GPtrArray *actors = reader->actors.all;
	g_autofree struct desk **desks = g_new0(struct desk *, actors->len);
	struct replay replay = {.reader = reader, .desks = desks};
	int64_t count = 0;
	bool sound = true;

	for (const struct weft_sorted *record;
	     sound && (record = weft_sorter_next(reader->timed));) {
		sound = play(&replay, record, error);
		if (++count % PROGRESS_RECORDS == 0)
			weft_progress("nesting spans", weft_sorter_share(reader->timed));
	}
	for (guint i = 0; i < actors->len; i++) {
		const struct weft_chrome_actor *actor = g_ptr_array_index(actors, i);

		if (desks[i])
			close_desk(&replay, desks[i]);
		if (actor->first <= actor->last) {
			weft_builder_stretch(reader->builder, actor->location, actor->first);
			weft_builder_stretch(reader->builder, actor->location, actor->last);
		}
	}
	return sound;
}
