/* Metrics, parameters, pauses, and the beginning and end of the program. */
#include "formats/otf2/reader/stream.h"

static struct weft_stream *samples_for(struct weft_otf2_stream *stream,
				       const struct weft_otf2_metric *metric)
{
	static const enum weft_otf2_table scopes[] = {
		[OTF2_SCOPE_LOCATION] = WEFT_OTF2_LOCATIONS,
		[OTF2_SCOPE_LOCATION_GROUP] = WEFT_OTF2_LOCATION_GROUPS,
		[OTF2_SCOPE_SYSTEM_TREE_NODE] = WEFT_OTF2_NODES};
	const struct weft_otf2_container *scope =
		metric->scope_kind < G_N_ELEMENTS(scopes)
			? weft_otf2_find(stream->trace, scopes[metric->scope_kind], metric->scope)
			: NULL;
	uint32_t owner = (scope && scope->location != WEFT_NONE ? scope : stream->source)->location;
	struct weft_stream *samples = g_hash_table_lookup(stream->samples, GUINT_TO_POINTER(owner));

	if (!samples) {
		samples = g_new(struct weft_stream, 1);
		*samples = weft_stream_open(stream->events.output, WEFT_SAMPLES, owner);
		g_hash_table_insert(stream->samples, GUINT_TO_POINTER(owner), samples);
	}
	return samples;
}

WEFT_OTF2_RECORD(on_metric, OTF2_MetricRef id, uint8_t count, const OTF2_Type *types,
		 const OTF2_MetricValue *values)
{
	struct weft_otf2_stream *stream = weft_otf2_arrive(data, time, list);
	const struct weft_otf2_metric *metric = weft_otf2_look_up(stream, WEFT_OTF2_METRICS, id);
	const struct weft_otf2_metric *class =
		metric ? weft_otf2_look_up(stream, WEFT_OTF2_METRICS, metric->class) : NULL;
	struct weft_stream *samples = class ? samples_for(stream, metric) : NULL;

	for (uint32_t i = 0; class && i < count; i++) {
		const struct weft_otf2_key *key =
			i < class->count ? weft_otf2_look_up(stream, WEFT_OTF2_METRIC_MEMBERS,
							     class->members[i])
					 : NULL;
		union weft_value value;

		if (key && weft_otf2_convert(
				   stream, key, types[i],
				   (OTF2_AttributeValue){.uint64 = values[i].unsigned_int}, &value))
			*weft_stream_add(samples, struct weft_sample) =
				(struct weft_sample){stream->now, value, key->key};
		else
			stream->flaws[WEFT_OTF2_STRAY_ATTRIBUTE]++;
	}
	return weft_otf2_done(stream);
}

/* A parameter is an attribute of the innermost span or, outside any, an event. */
static OTF2_CallbackCode take_parameter(struct weft_otf2_stream *stream, uint32_t id,
					OTF2_Type type, OTF2_AttributeValue value)
{
	int64_t event = weft_otf2_mark(stream, WEFT_OTF2_EVENT, -1);

	if (event >= 0) {
		weft_otf2_add_event(stream,
				    weft_otf2_place_of(stream, weft_otf2_region_of(stream, event)));
	} else if (!weft_otf2_take_described(stream)) {
		const struct weft_otf2_key *key =
			weft_otf2_look_up(stream, WEFT_OTF2_PARAMETERS, id);

		weft_otf2_add_value(stream, key, type, value);
		if (key && stream->depth == 0)
			weft_otf2_report(stream, key->name, WEFT_OTF2_NO_TOPIC);
	}
	return weft_otf2_done(stream);
}

WEFT_OTF2_RECORD(on_string, OTF2_ParameterRef id, OTF2_StringRef value)
{
	return take_parameter(weft_otf2_arrive(data, time, list), id, OTF2_TYPE_STRING,
			      (OTF2_AttributeValue){.stringRef = value});
}

WEFT_OTF2_RECORD(on_integer, OTF2_ParameterRef id, int64_t value)
{
	return take_parameter(weft_otf2_arrive(data, time, list), id, OTF2_TYPE_INT64,
			      (OTF2_AttributeValue){.int64 = value});
}

WEFT_OTF2_RECORD(on_unsigned, OTF2_ParameterRef id, uint64_t value)
{
	return take_parameter(weft_otf2_arrive(data, time, list), id, OTF2_TYPE_UINT64,
			      (OTF2_AttributeValue){.uint64 = value});
}

void weft_otf2_end_gap(struct weft_otf2_stream *stream)
{
	stream->gap.end = stream->now;
	if (stream->in_gap)
		*weft_stream_add(&stream->gaps, struct weft_gap) = stream->gap;
	stream->in_gap = false;
}

/* Score-P switches a whole process, and says so on its main thread. */
static uint32_t paused_location(const struct weft_otf2_stream *stream)
{
	struct weft_location location;

	weft_builder_get(stream->trace->builder, WEFT_LOCATIONS, stream->source->location,
			 &location);
	return location.thread == 0 && !stream->trace->is_wefts ? stream->source->process
								: stream->source->location;
}

WEFT_OTF2_RECORD(on_switch, OTF2_MeasurementMode mode)
{
	struct weft_otf2_stream *stream = weft_otf2_arrive(data, time, list);
	bool is_lost = weft_otf2_mark(stream, WEFT_OTF2_CAUSE, 0) == WEFT_GAP_LOST;

	if (mode == OTF2_MEASUREMENT_ON) {
		weft_otf2_end_gap(stream);
	} else if (!stream->in_gap) {
		stream->in_gap = true;
		stream->gap.start = stream->now;
		stream->gap.cause = is_lost ? WEFT_GAP_LOST : WEFT_GAP_PAUSED;
		stream->gaps.owner = paused_location(stream);
		if (!stream->trace->is_wefts)
			weft_otf2_submit_pause(stream);
		if (!is_lost)
			stream->trace->has_paused = true;
	}
	return weft_otf2_done(stream);
}

WEFT_OTF2_RECORD(on_flush, OTF2_TimeStamp stop)
{
	struct weft_otf2_stream *stream = weft_otf2_arrive(data, time, list);
	int64_t end;

	if (weft_otf2_nanoseconds(&stream->trace->clock, stop, &end) && end >= stream->now)
		weft_otf2_add_detail(stream, WEFT_OTF2_DURATION, end - stream->now);
	weft_otf2_report(stream, "buffer flush", WEFT_OTF2_NO_TOPIC);
	return weft_otf2_done(stream);
}

WEFT_OTF2_RECORD(on_program_begin, OTF2_StringRef name, uint32_t count,
		 const OTF2_StringRef *arguments)
{
	struct weft_otf2_stream *stream = weft_otf2_arrive(data, time, list);
	struct weft_otf2_trace *trace = stream->trace;

	if (stream->source == trace->rows[WEFT_OTF2_LOCATIONS]->pdata[0] && !trace->command) {
		g_autoptr(GString) command = g_string_new(weft_otf2_string(trace, name));

		for (uint32_t i = 0; i < count && command->len < WEFT_HEAD_SIZE; i++)
			g_string_append_printf(command, " %s",
					       weft_otf2_string(trace, arguments[i]));
		trace->command = weft_builder_text(trace->builder, command->str);
	}
	weft_otf2_report(stream, "program begin", WEFT_OTF2_NO_TOPIC);
	return weft_otf2_done(stream);
}

WEFT_OTF2_RECORD(on_program_end, int64_t status)
{
	struct weft_otf2_stream *stream = weft_otf2_arrive(data, time, list);

	if (status != OTF2_UNDEFINED_INT64)
		weft_otf2_add_detail(stream, WEFT_OTF2_EXIT_STATUS, status);
	weft_otf2_report(stream, "program end", WEFT_OTF2_NO_TOPIC);
	return weft_otf2_done(stream);
}

WEFT_OTF2_RECORD(on_unknown)
{
	struct weft_otf2_stream *stream = weft_otf2_arrive(data, time, list);

	stream->flaws[WEFT_OTF2_UNKNOWN_RECORD]++;
	return weft_otf2_done(stream);
}

void weft_otf2_want_notes(OTF2_EvtReaderCallbacks *all)
{
	WEFT_OTF2_ON(Metric, on_metric);
	WEFT_OTF2_ON(ParameterString, on_string);
	WEFT_OTF2_ON(ParameterInt, on_integer);
	WEFT_OTF2_ON(ParameterUnsignedInt, on_unsigned);
	WEFT_OTF2_ON(MeasurementOnOff, on_switch);
	WEFT_OTF2_ON(BufferFlush, on_flush);
	WEFT_OTF2_ON(ProgramBegin, on_program_begin);
	WEFT_OTF2_ON(ProgramEnd, on_program_end);
	WEFT_OTF2_ON(Unknown, on_unknown);
}
