/* Enters, leaves and samples. */
#include "formats/otf2/reader/stream.h"

/* How many open regions one leave may pass over. A limit keeps a stray leave cheap. */
enum {
	MOST_UNWOUND = 1024
};

static G_GNUC_NO_INLINE const struct weft_otf2_region *undefined(struct weft_otf2_stream *stream)
{
	struct weft_builder *builder = stream->trace->builder;
	struct weft_otf2_region *row = &stream->undefined_region;

	if (row->name)
		return row;
	row->name = "undefined region";
	row->region = weft_builder_intern(
		builder, WEFT_REGIONS,
		&(struct weft_region){.name = weft_builder_text(builder, row->name),
				      .colour = WEFT_NONE});
	row->place = weft_builder_intern(builder, WEFT_PLACES,
					 &(struct weft_place){row->region, WEFT_NONE});
	return row;
}

const struct weft_otf2_region *weft_otf2_region_of(struct weft_otf2_stream *stream, uint32_t id)
{
	const struct weft_otf2_region *row = weft_otf2_look_up(stream, WEFT_OTF2_REGIONS, id);

	return G_LIKELY(row && row->region != WEFT_NONE) ? row : undefined(stream);
}

uint32_t weft_otf2_place_of(struct weft_otf2_stream *stream, const struct weft_otf2_region *region)
{
	if (stream->site == WEFT_NONE)
		return region->place;

	struct weft_place place = {region->region, stream->site};
	__typeof__(stream->places[0]) *entry =
		&stream->places[(place.site + place.region * 127) % WEFT_OTF2_CACHED];

	if (!entry->index || entry->place.region != place.region ||
	    entry->place.site != place.site) {
		entry->place = place;
		entry->index = 1 + weft_builder_intern(stream->trace->builder, WEFT_PLACES, &place);
	}
	return entry->index - 1;
}

static G_GNUC_NO_INLINE bool deepen(struct weft_otf2_stream *stream)
{
	if (stream->error)
		return false;
	if (stream->source->track == WEFT_NONE)
		return weft_fail(&stream->error, "the file changed while it was read");
	if (stream->depth == WEFT_DEEPEST_NESTING)
		return weft_fail(&stream->error, "regions are nested more than %d deep",
				 WEFT_DEEPEST_NESTING);
	stream->capacity = CLAMP(2 * stream->capacity, 16, WEFT_DEEPEST_NESTING);
	stream->frames = g_renew(struct weft_otf2_frame, stream->frames, stream->capacity);
	return true;
}

void weft_otf2_push(struct weft_otf2_stream *stream, const struct weft_otf2_region *region,
		    uint32_t place, uint32_t flags)
{
	if (G_UNLIKELY(stream->depth == stream->capacity) && !deepen(stream))
		return;
	stream->frames[stream->depth++] = (struct weft_otf2_frame){
		.span = weft_track_enter(&stream->track, stream->now, place),
		.start = stream->now,
		.region = region,
		.place = place,
		.flags = flags};
}

void weft_otf2_pop(struct weft_otf2_stream *stream, uint32_t flags)
{
	struct weft_otf2_frame *frame = &stream->frames[--stream->depth];

	weft_track_leave(&stream->track, stream->now, frame->flags | flags);
	if (frame->last_waiting)
		weft_otf2_end_call(stream, frame);
}

/* Folded calls have nothing inside them, so theirs is the track's last row. */
static void leave_marked(struct weft_otf2_stream *stream, const struct weft_otf2_frame *frame)
{
	const uint32_t flags = WEFT_SPAN_UNFINISHED | WEFT_SPAN_SUSPENDED | WEFT_SPAN_RESUMED;
	const struct weft_stream *spans = &stream->track.spans;
	int64_t calls = weft_otf2_mark(stream, WEFT_OTF2_CALLS, 1);
	int64_t idle = weft_otf2_mark(stream, WEFT_OTF2_IDLE, 0);

	weft_otf2_pop(stream, weft_otf2_mark(stream, WEFT_OTF2_FLAGS, 0) & flags);
	if (frame->span != spans->number + spans->used - 1)
		return;

	struct weft_span *span = (struct weft_span *)spans->rows + spans->used - 1;

	span->calls = CLAMP(calls, 1, UINT32_MAX);
	span->idle = CLAMP(idle, 0, span->end - span->start);
}

/* While measurement is off, enters and leaves go missing. */
static G_GNUC_NO_INLINE bool unwind_to(struct weft_otf2_stream *stream, uint32_t region)
{
	uint32_t depth = stream->depth;

	while (depth > 0 && stream->frames[depth - 1].region->region != region)
		depth = stream->depth - depth < MOST_UNWOUND ? depth - 1 : 0;
	if (depth == 0) {
		stream->flaws[WEFT_OTF2_STRAY_LEAVE]++;
		stream->flaws[WEFT_OTF2_STRAY_ATTRIBUTE] += stream->attributes->len;
		stream->attributes->len = 0;
		return false;
	}
	stream->flaws[WEFT_OTF2_NEVER_LEFT] += stream->depth - depth;
	while (stream->depth > depth)
		weft_otf2_pop(stream, WEFT_SPAN_UNFINISHED);
	return true;
}

static inline OTF2_CallbackCode enter(struct weft_otf2_stream *stream, uint32_t id)
{
	const struct weft_otf2_region *region = weft_otf2_region_of(stream, id);

	weft_otf2_push(stream, region, weft_otf2_place_of(stream, region), 0);
	return weft_otf2_done(stream);
}

static inline OTF2_CallbackCode leave(struct weft_otf2_stream *stream, uint32_t id)
{
	uint32_t region = weft_otf2_region_of(stream, id)->region;

	if (G_UNLIKELY(!stream->depth || weft_otf2_top(stream)->region->region != region) &&
	    !unwind_to(stream, region))
		return weft_otf2_done(stream);

	OTF2_CallbackCode code = weft_otf2_done(stream);

	if (G_UNLIKELY(stream->marked))
		leave_marked(stream, &stream->frames[stream->depth - 1]);
	else
		weft_otf2_pop(stream, 0);
	return code;
}

WEFT_OTF2_RECORD(on_enter, OTF2_RegionRef region)
{
	return enter(weft_otf2_arrive(data, time, list), region);
}

WEFT_OTF2_RECORD(on_leave, OTF2_RegionRef region)
{
	return leave(weft_otf2_arrive(data, time, list), region);
}

static void take_site(struct weft_otf2_stream *stream, const struct weft_otf2_context *context)
{
	const struct weft_otf2_source *source =
		context ? weft_otf2_find(stream->trace, WEFT_OTF2_SOURCES, context->source) : NULL;

	if (source)
		stream->site = source->site;
}

static uint32_t region_id(const struct weft_otf2_context *context)
{
	return context ? context->region : OTF2_UNDEFINED_REGION;
}

/* A context's source lies within its region, so the call is at its parent's. */
WEFT_OTF2_RECORD(on_context_enter, uint32_t id, G_GNUC_UNUSED uint32_t unwound)
{
	struct weft_otf2_stream *stream = weft_otf2_arrive(data, time, list);
	const struct weft_otf2_context *context = weft_otf2_look_up(stream, WEFT_OTF2_CONTEXTS, id);

	if (context)
		take_site(stream,
			  weft_otf2_find(stream->trace, WEFT_OTF2_CONTEXTS, context->parent));
	return enter(stream, region_id(context));
}

WEFT_OTF2_RECORD(on_context_leave, uint32_t id)
{
	struct weft_otf2_stream *stream = weft_otf2_arrive(data, time, list);

	return leave(stream, region_id(weft_otf2_look_up(stream, WEFT_OTF2_CONTEXTS, id)));
}

WEFT_OTF2_RECORD(on_sample, uint32_t id, G_GNUC_UNUSED uint32_t unwound,
		 G_GNUC_UNUSED uint32_t generator)
{
	struct weft_otf2_stream *stream = weft_otf2_arrive(data, time, list);
	const struct weft_otf2_context *context = weft_otf2_look_up(stream, WEFT_OTF2_CONTEXTS, id);

	take_site(stream, context);
	weft_otf2_add_event(
		stream,
		weft_otf2_place_of(stream, weft_otf2_region_of(stream, region_id(context))));
	return weft_otf2_done(stream);
}

void weft_otf2_want_calls(OTF2_EvtReaderCallbacks *all)
{
	WEFT_OTF2_ON(Enter, on_enter);
	WEFT_OTF2_ON(Leave, on_leave);
	WEFT_OTF2_ON(CallingContextEnter, on_context_enter);
	WEFT_OTF2_ON(CallingContextLeave, on_context_leave);
	WEFT_OTF2_ON(CallingContextSample, on_sample);
}
