#include "formats/otf2/reader/stream.h"

#include "formats/kit/progress.h"

#include <inttypes.h>

enum {
	BATCH = 1 << 18,
	NANOSECONDS = 1000000000
};

static inline bool to_nanoseconds(const struct weft_otf2_clock *clock, OTF2_TimeStamp time,
				  int64_t *ns)
{
	/* A clock offset may have taken the time below zero. */
	bool is_early = (int64_t)(time - clock->offset) < 0;
	uint64_t ticks = is_early ? clock->offset - time : time - clock->offset;
	uint64_t distance =
		ticks * clock->whole + (uint64_t)((__uint128_t)ticks * clock->fraction >> 64);

	/* The product is at most 1 too small, and the remainder tells. */
	distance += ticks * NANOSECONDS - distance * clock->resolution >= clock->resolution;
	*ns = (int64_t)((uint64_t)clock->start + (is_early ? -distance : distance));
	return ticks <= clock->furthest && *ns >= -WEFT_FURTHEST_TIME && *ns <= WEFT_FURTHEST_TIME;
}

bool weft_otf2_nanoseconds(const struct weft_otf2_clock *clock, OTF2_TimeStamp time, int64_t *ns)
{
	return to_nanoseconds(clock, time, ns);
}

struct weft_otf2_stream *weft_otf2_arrive(void *data, OTF2_TimeStamp time, OTF2_AttributeList *list)
{
	struct weft_otf2_stream *stream = data;
	int64_t now;

	if (G_UNLIKELY(!to_nanoseconds(&stream->trace->clock, time, &now))) {
		weft_fail(&stream->error,
			  "the time %" PRIu64 " lies more than 73 years from the trace's start",
			  time);
		now = 0;
	}
	stream->flaws[WEFT_OTF2_BACKWARDS] += now < stream->now;
	stream->now = MAX(now, stream->now);
	stream->first = MIN(stream->first, stream->now);
	stream->marked = 0;
	stream->site = WEFT_NONE;
	if (G_UNLIKELY(OTF2_AttributeList_GetNumberOfElements(list) > 0))
		weft_otf2_take_attributes(stream, list);
	return stream;
}

static void free_samples(void *samples)
{
	weft_stream_close(samples);
	g_free(samples);
}

static struct weft_otf2_stream *stream_new(struct weft_otf2_trace *trace,
					   const struct weft_otf2_container *source,
					   struct weft_otf2_process *process)
{
	struct weft_otf2_stream *stream = g_new(struct weft_otf2_stream, 1);
	struct weft_output *output = weft_builder_output(trace->builder);

	*stream = (struct weft_otf2_stream){
		.trace = trace,
		.source = source,
		.process = process,
		.now = INT64_MIN,
		.first = INT64_MAX,
		.attributes = g_array_new(FALSE, FALSE, sizeof(struct weft_attribute)),
		.events = weft_stream_open(output, WEFT_EVENTS, source->location),
		.span_attributes = weft_stream_open(output, WEFT_SPAN_ATTRIBUTES, source->track),
		.event_attributes =
			weft_stream_open(output, WEFT_EVENT_ATTRIBUTES, source->location),
		.link_attributes = weft_stream_open(output, WEFT_LINK_ATTRIBUTES, 0),
		.gaps = weft_stream_open(output, WEFT_GAPS, source->location),
		.unmatched = {weft_stream_open(output, WEFT_UNMATCHED_SENDS, 0),
			      weft_stream_open(output, WEFT_UNMATCHED_RECEIVES, 0)},
		.messages = weft_message_writer_open(output, WEFT_SPOOL_PARTS + source->location),
		.samples = g_hash_table_new_full(NULL, NULL, NULL, free_samples),
		.named_places = g_hash_table_new(NULL, NULL)};
	if (source->track != WEFT_NONE)
		stream->track = weft_track_writer_open(trace->builder, source->track);
	return stream;
}

static void stretch(void *location, G_GNUC_UNUSED void *samples, void *context)
{
	const struct weft_otf2_stream *stream = context;

	if (stream->first > stream->now)
		return;
	weft_builder_stretch(stream->trace->builder, GPOINTER_TO_UINT(location), stream->first);
	weft_builder_stretch(stream->trace->builder, GPOINTER_TO_UINT(location), stream->now);
}

static void stream_free(struct weft_otf2_stream *stream)
{
	struct weft_stream *tables[] = {&stream->events,
					&stream->span_attributes,
					&stream->event_attributes,
					&stream->link_attributes,
					&stream->unmatched[0],
					&stream->unmatched[1],
					&stream->gaps};

	stream->flaws[WEFT_OTF2_NEVER_LEFT] += stream->depth;
	stream->flaws[WEFT_OTF2_OPEN_COLLECTIVE] += stream->in_collective;
	while (stream->depth > 0)
		weft_otf2_pop(stream, WEFT_SPAN_UNFINISHED);
	weft_otf2_end_gap(stream);
	if (stream->source->track != WEFT_NONE)
		weft_track_writer_close(&stream->track, stream->now);
	for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
		weft_stream_close(tables[i]);
	weft_message_writer_close(&stream->messages);
	stretch(GUINT_TO_POINTER(stream->source->location), NULL, stream);
	g_hash_table_foreach(stream->samples, stretch, stream);
	for (int flaw = 0; flaw < WEFT_OTF2_FLAWS; flaw++)
		stream->trace->flaws[flaw] += stream->flaws[flaw];
	g_hash_table_unref(stream->samples);
	g_hash_table_unref(stream->named_places);
	g_clear_pointer(&stream->operations, g_hash_table_unref);
	g_clear_pointer(&stream->epochs, g_hash_table_unref);
	g_clear_pointer(&stream->suspended, g_hash_table_unref);
	g_clear_pointer(&stream->tasks, g_array_unref);
	g_clear_pointer(&stream->waiting, g_array_unref);
	g_array_unref(stream->attributes);
	g_free(stream->frames);
	g_free(stream);
}

/* That gives the library the mapping tables and clock offsets, which it applies. */
static bool read_local_definitions(const struct weft_otf2_trace *trace, OTF2_Reader *reader,
				   const struct weft_otf2_container *source, GError **error)
{
	uint64_t records = source->definitions.records;

	if (records == 0)
		return true;

	g_autofree char *path = weft_otf2_file_of(trace, source, "def");
	OTF2_DefReader *file = OTF2_Reader_OpenDefFiles(reader) == OTF2_SUCCESS
				       ? OTF2_Reader_GetDefReader(reader, source->id)
				       : NULL;

	return (file && !OTF2_DefReader_ReadDefinitions(file, records, &records) &&
		!OTF2_Reader_CloseDefReader(reader, file)) ||
	       weft_otf2_fail(error, "read", path);
}

static bool read_events(struct weft_otf2_stream *stream, OTF2_EvtReader *file, const char *path,
			GError **error)
{
	struct weft_otf2_trace *trace = stream->trace;
	uint64_t total = stream->source->events.records, batch = 0, position = 0;
	OTF2_ErrorCode code = OTF2_EvtReader_SetCallbacks(file, trace->callbacks, stream);

	for (uint64_t done = 0; code == OTF2_SUCCESS && done < total; done += BATCH) {
		code = OTF2_EvtReader_ReadEvents(file, MIN(total - done, BATCH), &batch);
		trace->records_read += batch;
		if (g_thread_self() == trace->main_thread)
			weft_progress("reading",
				      (double)trace->records_read / (double)trace->records);
	}
	if (code == OTF2_SUCCESS)
		return true;
	OTF2_EvtReader_GetPos(file, &position);
	if (stream->error) {
		g_propagate_prefixed_error(error, stream->error, "%s: record %" PRIu64 ": ", path,
					   position);
		return false;
	}

	g_autofree char *place = g_strdup_printf("%s after record %" PRIu64, path, position);

	return weft_otf2_fail(error, "read", place);
}

/* Each location has a reader of its own: one that is shared needs locks, searches a list of all
 * locations, and keeps their mapping tables to the end. */
bool weft_otf2_stream_read(struct weft_otf2_trace *trace, const struct weft_otf2_container *source,
			   struct weft_otf2_process *process, GError **error)
{
	g_autofree char *path = weft_otf2_file_of(trace, source, "evt");
	OTF2_Reader *reader = weft_otf2_open(trace->path, error);

	if (!reader)
		return false;

	OTF2_EvtReader *file =
		!OTF2_Reader_SelectLocation(reader, source->id) && !OTF2_Reader_OpenEvtFiles(reader)
			? OTF2_Reader_GetEvtReader(reader, source->id)
			: NULL;
	bool done = file ? read_local_definitions(trace, reader, source, error)
			 : weft_otf2_fail(error, "read", path);

	if (done) {
		struct weft_otf2_stream *stream = stream_new(trace, source, process);

		done = read_events(stream, file, path, error);
		stream_free(stream);
	}
	OTF2_Reader_Close(reader);
	return done;
}
