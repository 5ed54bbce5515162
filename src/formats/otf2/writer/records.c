/* Writes a location's moments to its lanes. */
#include "formats/otf2/writer/writer.h"

/* The library's limit for a record, less room for the marks. */
enum {
	MOST_ATTRIBUTES = 1024 - WEFT_OTF2_MARKS - 1
};

static struct weft_otf2_file_writer open_lane(struct weft_otf2_writer *writer, uint32_t lane)
{
	return (struct weft_otf2_file_writer){OTF2_Archive_GetEvtWriter(writer->file, lane), lane,
					      writer->archive->overview->start};
}

/* Tools expect local definitions, though there is nothing to say in them. */
static void close_lane(struct weft_otf2_writer *writer, struct weft_otf2_file_writer *file)
{
	if (!file->events || weft_otf2_has_failed())
		return;

	struct weft_otf2_lane *lane =
		&g_array_index(writer->lanes, struct weft_otf2_lane, file->lane);

	lane->has_files = true;
	writer->end = MAX(writer->end, file->now);
	OTF2_EvtWriter_GetNumberOfEvents(file->events, &lane->events);
	OTF2_Archive_CloseEvtWriter(writer->file, g_steal_pointer(&file->events));
	if (!weft_otf2_has_failed())
		OTF2_Archive_CloseDefWriter(writer->file,
					    OTF2_Archive_GetDefWriter(writer->file, file->lane));
}

void weft_otf2_put_empty_lane(struct weft_otf2_writer *writer, uint32_t lane)
{
	struct weft_otf2_file_writer file = open_lane(writer, lane);

	close_lane(writer, &file);
}

static inline OTF2_TimeStamp stamp(struct weft_otf2_writer *writer,
				   struct weft_otf2_file_writer *file, int64_t time)
{
	writer->losses[WEFT_OTF2_MOVED_TIMES] += time < file->now;
	file->now = MAX(file->now, time);
	return (uint64_t)file->now - (uint64_t)writer->origin;
}

static void end_gap(struct weft_otf2_writer *writer)
{
	OTF2_EvtWriter_MeasurementOnOff(writer->main.events, NULL,
					stamp(writer, &writer->main, writer->gap_end),
					OTF2_MEASUREMENT_ON);
	writer->in_gap = false;
}

static void begin_gap(struct weft_otf2_writer *writer, const struct weft_gap *gap,
		      OTF2_TimeStamp time)
{
	if (writer->in_gap) {
		writer->gap_end = MAX(writer->gap_end, gap->end);
		writer->losses[WEFT_OTF2_JOINED_GAPS]++;
		return;
	}
	if (gap->cause != WEFT_GAP_PAUSED)
		weft_otf2_put_mark(writer, WEFT_OTF2_CAUSE, gap->cause);
	OTF2_EvtWriter_MeasurementOnOff(writer->main.events, writer->list, time,
					OTF2_MEASUREMENT_OFF);
	writer->gap_end = gap->end;
	writer->in_gap = true;
}

static void end_location(struct weft_otf2_writer *writer)
{
	if (writer->in_gap)
		end_gap(writer);
	close_lane(writer, &writer->main);
	for (guint i = 0; i < writer->open_tracks->len; i++) {
		uint32_t track = g_array_index(writer->open_tracks, uint32_t, i);

		close_lane(writer, writer->by_track[track]);
		g_clear_pointer(&writer->by_track[track], g_free);
	}
	writer->open_tracks->len = 0;
	writer->open_collective = -1;
}

static struct weft_otf2_file_writer *file_for(struct weft_otf2_writer *writer,
					      const struct weft_moment *moment)
{
	uint32_t track = moment->track;

	if (moment->kind > WEFT_MOMENT_LEAVE || track == writer->first_track[moment->location]) {
		if (G_UNLIKELY(!writer->main.events))
			writer->main =
				open_lane(writer, weft_otf2_lane_for(writer, moment->location));
		if (G_UNLIKELY(writer->in_gap) && moment->time >= writer->gap_end)
			end_gap(writer);
		return &writer->main;
	}
	if (!writer->by_track[track]) {
		weft_otf2_lane_for(writer, moment->location);
		writer->by_track[track] = g_new(struct weft_otf2_file_writer, 1);
		*writer->by_track[track] =
			open_lane(writer, weft_otf2_add_lane(writer, moment->location, track));
		g_array_append_val(writer->open_tracks, track);
	}
	return writer->by_track[track];
}

void weft_otf2_put_attributes(struct weft_otf2_writer *writer, const struct weft_moment *moment)
{
	writer->record++;
	for (uint32_t i = 0; i < moment->attribute_count; i++) {
		const struct weft_attribute *attribute = &moment->attributes[i];
		OTF2_Type type = weft_otf2_type_of(&writer->archive->keys[attribute->key]);
		OTF2_AttributeValue value = {.int64 = attribute->value.integer};

		if (i >= MOST_ATTRIBUTES || writer->keys[attribute->key].record == writer->record) {
			writer->losses[WEFT_OTF2_REPEATED_ATTRIBUTES]++;
			continue;
		}
		writer->keys[attribute->key].record = writer->record;
		if (type == OTF2_TYPE_STRING)
			value.stringRef = weft_otf2_put_text(writer, attribute->value.integer);
		OTF2_AttributeList_AddAttribute(
			writer->list, weft_otf2_attribute_for(writer, attribute->key), type, value);
	}
}

/* Returns its region. */
static uint32_t put_place(struct weft_otf2_writer *writer, const struct weft_moment *moment,
			  uint32_t index)
{
	const struct weft_place *place = &writer->archive->places[index];

	if (place->site != WEFT_NONE)
		OTF2_AttributeList_AddSourceCodeLocationRef(writer->list, WEFT_OTF2_SITE,
							    place->site);
	weft_otf2_put_attributes(writer, moment);
	return place->region;
}

static void put_leave(struct weft_otf2_writer *writer, OTF2_EvtWriter *events,
		      const struct weft_span *span, OTF2_TimeStamp time)
{
	if (span->flags)
		weft_otf2_put_mark(writer, WEFT_OTF2_FLAGS, span->flags);
	if (span->calls != 1)
		weft_otf2_put_mark(writer, WEFT_OTF2_CALLS, span->calls);
	if (span->idle)
		weft_otf2_put_mark(writer, WEFT_OTF2_IDLE, span->idle);
	OTF2_EvtWriter_Leave(events, writer->list, time,
			     writer->archive->places[span->place].region);
}

static void put_event(struct weft_otf2_writer *writer, const struct weft_moment *moment,
		      OTF2_TimeStamp time)
{
	uint32_t region = put_place(writer, moment, moment->event->place);

	weft_otf2_put_mark(writer, WEFT_OTF2_EVENT, region);
	OTF2_EvtWriter_ParameterString(writer->main.events, writer->list, time, 0,
				       writer->region_names[region]);
}

static void put_sample(struct weft_otf2_writer *writer, const struct weft_sample *sample,
		       OTF2_TimeStamp time)
{
	OTF2_Type type = weft_otf2_type_of(&writer->archive->keys[sample->key]);

	if (type == OTF2_TYPE_STRING)
		writer->losses[WEFT_OTF2_TEXT_SAMPLES]++;
	else
		OTF2_EvtWriter_Metric(writer->main.events, NULL, time,
				      weft_otf2_metric_for(writer, sample->key), 1, &type,
				      &(OTF2_MetricValue){.signed_int = sample->value.integer});
}

void weft_otf2_put_moment(void *context, const struct weft_moment *moment)
{
	struct weft_otf2_writer *writer = context;

	if (moment->kind == WEFT_MOMENT_END) {
		end_location(writer);
		return;
	}
	if (weft_otf2_has_failed())
		return;

	struct weft_otf2_file_writer *file = file_for(writer, moment);
	OTF2_TimeStamp time = stamp(writer, file, moment->time);

	switch (moment->kind) {
	case WEFT_MOMENT_ENTER:
		OTF2_EvtWriter_Enter(file->events, writer->list, time,
				     put_place(writer, moment, moment->span->place));
		break;
	case WEFT_MOMENT_LEAVE:
		put_leave(writer, file->events, moment->span, time);
		break;
	case WEFT_MOMENT_EVENT:
		put_event(writer, moment, time);
		break;
	case WEFT_MOMENT_SAMPLE:
		put_sample(writer, moment->sample, time);
		break;
	case WEFT_MOMENT_GAP:
		begin_gap(writer, moment->gap, time);
		break;
	case WEFT_MOMENT_COLLECTIVE_BEGIN:
	case WEFT_MOMENT_COLLECTIVE_END:
		weft_otf2_put_collective(writer, moment, time);
		break;
	default:
		weft_otf2_put_message(writer, moment, time);
	}
}
