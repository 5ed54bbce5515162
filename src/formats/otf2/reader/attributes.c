/* Gathers the attributes of a record, and finds the span or event that they belong to. */
#include "formats/otf2/reader/stream.h"

static const struct {
	const char *name, *unit;
	enum weft_value_type type;
} details[WEFT_OTF2_DETAILS] = {
	[WEFT_OTF2_WINDOW] = {.name = "window"},
	[WEFT_OTF2_TARGET] = {.name = "target", .type = WEFT_VALUE_MEMBER},
	[WEFT_OTF2_EPOCH] = {.name = "epoch"},
	[WEFT_OTF2_BYTES_PUT] = {.name = "bytes_put", .unit = "B"},
	[WEFT_OTF2_BYTES_GOT] = {.name = "bytes_got", .unit = "B"},
	[WEFT_OTF2_FILE] = {.name = "file", .type = WEFT_VALUE_TEXT},
	[WEFT_OTF2_BYTES_READ] = {.name = "bytes_read", .unit = "B"},
	[WEFT_OTF2_BYTES_WRITTEN] = {.name = "bytes_written", .unit = "B"},
	[WEFT_OTF2_OFFSET] = {.name = "offset", .unit = "B"},
	[WEFT_OTF2_LOCK] = {.name = "lock"},
	[WEFT_OTF2_ACQUISITION] = {.name = "acquisition"},
	[WEFT_OTF2_THREADS] = {.name = "threads"},
	[WEFT_OTF2_SEQUENCE] = {.name = "sequence"},
	[WEFT_OTF2_CREATOR] = {.name = "creator"},
	[WEFT_OTF2_TASK] = {.name = "task"},
	[WEFT_OTF2_EXIT_STATUS] = {.name = "exit_status"},
	[WEFT_OTF2_DURATION] = {.name = "duration", .unit = "ns"},
};

static void add(struct weft_otf2_stream *stream, uint32_t key, union weft_value value)
{
	g_array_append_vals(stream->attributes, &(struct weft_attribute){0, value, key}, 1);
}

void weft_otf2_add_detail(struct weft_otf2_stream *stream, enum weft_otf2_detail detail,
			  int64_t value)
{
	struct weft_builder *builder = stream->trace->builder;

	if (!stream->detail_keys[detail])
		stream->detail_keys[detail] =
			1 +
			weft_builder_intern(
				builder, WEFT_KEYS,
				&(struct weft_key){weft_builder_text(builder, details[detail].name),
						   weft_builder_text(builder, details[detail].unit),
						   details[detail].type, WEFT_NONE});
	add(stream, stream->detail_keys[detail] - 1, (union weft_value){value});
}

/* A reference to a definition becomes that one's name. */
static bool name_of(const struct weft_otf2_trace *trace, OTF2_Type type, OTF2_AttributeValue value,
		    int64_t *text)
{
	static const enum weft_otf2_table tables[] = {[OTF2_TYPE_ATTRIBUTE] = WEFT_OTF2_ATTRIBUTES,
						      [OTF2_TYPE_LOCATION] = WEFT_OTF2_LOCATIONS,
						      [OTF2_TYPE_REGION] = WEFT_OTF2_REGIONS,
						      [OTF2_TYPE_GROUP] = WEFT_OTF2_GROUPS,
						      [OTF2_TYPE_COMM] = WEFT_OTF2_COMMUNICATORS,
						      [OTF2_TYPE_PARAMETER] = WEFT_OTF2_PARAMETERS,
						      [OTF2_TYPE_RMA_WIN] = WEFT_OTF2_WINDOWS,
						      [OTF2_TYPE_IO_FILE] = WEFT_OTF2_FILES,
						      [OTF2_TYPE_IO_HANDLE] = WEFT_OTF2_HANDLES,
						      [OTF2_TYPE_LOCATION_GROUP] =
							      WEFT_OTF2_LOCATION_GROUPS};

	if (type >= G_N_ELEMENTS(tables) || !tables[type])
		return false;

	const char *row = weft_otf2_find(trace, tables[type],
					 type == OTF2_TYPE_LOCATION ? value.uint64 : value.uint32);

	/* In each of these, the name follows the id. */
	if (row)
		*text = weft_builder_text(trace->builder,
					  *(const char *const *)(row + sizeof(uint64_t)));
	return row;
}

static int64_t integer_of(OTF2_Type type, OTF2_AttributeValue value)
{
	switch (type) {
	case OTF2_TYPE_UINT8:
		return value.uint8;
	case OTF2_TYPE_UINT16:
		return value.uint16;
	case OTF2_TYPE_UINT32:
		return value.uint32;
	case OTF2_TYPE_INT8:
		return (int64_t)value.int8;
	case OTF2_TYPE_INT16:
		return value.int16;
	case OTF2_TYPE_INT32:
		return value.int32;
	default:
		return value.int64;
	}
}

/* Producers do not always give a value the type that its definition has. */
bool weft_otf2_convert(struct weft_otf2_stream *stream, const struct weft_otf2_key *key,
		       OTF2_Type type, OTF2_AttributeValue value, union weft_value *converted)
{
	if (key->key == WEFT_NONE || type == OTF2_TYPE_NONE)
		return false;
	if (type <= OTF2_TYPE_INT64) {
		converted->integer = integer_of(type, value);
		if (key->value_type == WEFT_VALUE_REAL)
			converted->real = type == OTF2_TYPE_UINT64 ? (double)value.uint64
								   : (double)converted->integer;
		return key->value_type != WEFT_VALUE_TEXT;
	}
	if (type <= OTF2_TYPE_DOUBLE) {
		converted->real = type == OTF2_TYPE_FLOAT ? value.float32 : value.float64;
		return key->value_type == WEFT_VALUE_REAL;
	}
	if (key->value_type != WEFT_VALUE_TEXT)
		return false;
	if (type != OTF2_TYPE_STRING)
		return name_of(stream->trace, type, value, &converted->integer);
	converted->integer = weft_otf2_text(stream->trace, value.stringRef);
	return true;
}

void weft_otf2_add_value(struct weft_otf2_stream *stream, const struct weft_otf2_key *key,
			 OTF2_Type type, OTF2_AttributeValue value)
{
	union weft_value converted;

	if (!key)
		return;
	if (weft_otf2_convert(stream, key, type, value, &converted))
		add(stream, key->key, converted);
	else
		stream->flaws[WEFT_OTF2_STRAY_ATTRIBUTE]++;
}

void weft_otf2_take_attributes(struct weft_otf2_stream *stream, OTF2_AttributeList *list)
{
	OTF2_AttributeRef id;
	OTF2_Type type;
	OTF2_AttributeValue value;

	for (uint32_t left = OTF2_AttributeList_GetNumberOfElements(list);
	     left > 0 && !OTF2_AttributeList_PopAttribute(list, &id, &type, &value); left--) {
		if (type == OTF2_TYPE_SOURCE_CODE_LOCATION) {
			const struct weft_otf2_source *source =
				weft_otf2_look_up(stream, WEFT_OTF2_SOURCES, value.uint32);

			stream->site = source ? source->site : WEFT_NONE;
			continue;
		}

		const struct weft_otf2_key *key =
			weft_otf2_look_up(stream, WEFT_OTF2_ATTRIBUTES, id);

		if (key && key->key == WEFT_NONE && type == OTF2_TYPE_INT64) {
			stream->marked |= 1U << key->mark;
			stream->marks[key->mark] = value.int64;
		} else {
			weft_otf2_add_value(stream, key, type, value);
		}
	}
}

void weft_otf2_move_attributes(struct weft_otf2_stream *stream, struct weft_stream *table,
			       int64_t subject)
{
	for (guint i = 0; i < stream->attributes->len; i++) {
		struct weft_attribute *row = weft_stream_add(table, struct weft_attribute);

		*row = g_array_index(stream->attributes, struct weft_attribute, i);
		row->subject = subject;
	}
	stream->attributes->len = 0;
}

void weft_otf2_attach(struct weft_otf2_stream *stream, struct weft_otf2_subject subject)
{
	weft_otf2_move_attributes(
		stream, subject.is_event ? &stream->event_attributes : &stream->span_attributes,
		subject.number);
}

void weft_otf2_attach_rest(struct weft_otf2_stream *stream)
{
	if (stream->depth > 0)
		weft_otf2_move_attributes(stream, &stream->span_attributes,
					  weft_otf2_top(stream)->span);
	stream->flaws[WEFT_OTF2_STRAY_ATTRIBUTE] += stream->attributes->len;
	stream->attributes->len = 0;
}

struct weft_otf2_subject weft_otf2_add_event(struct weft_otf2_stream *stream, uint32_t place)
{
	struct weft_otf2_subject subject = {stream->events.number + stream->events.used, true};

	*weft_stream_add(&stream->events, struct weft_event) =
		(struct weft_event){stream->now, place};
	weft_otf2_attach(stream, subject);
	return subject;
}

static uint32_t place_named(struct weft_otf2_stream *stream, const char *name)
{
	struct weft_builder *builder = stream->trace->builder;
	void *known;

	if (g_hash_table_lookup_extended(stream->named_places, name, NULL, &known))
		return GPOINTER_TO_UINT(known);

	struct weft_region region = {.name = weft_builder_text(builder, name), .colour = WEFT_NONE};
	uint32_t place = weft_builder_intern(
		builder, WEFT_PLACES,
		&(struct weft_place){weft_builder_intern(builder, WEFT_REGIONS, &region),
				     WEFT_NONE});

	g_hash_table_insert(stream->named_places, (void *)name, GUINT_TO_POINTER(place));
	return place;
}

struct weft_otf2_subject weft_otf2_report(struct weft_otf2_stream *stream, const char *name,
					  enum weft_otf2_topic topic)
{
	struct weft_otf2_frame *frame = weft_otf2_top(stream);

	if (!frame || topic == WEFT_OTF2_NO_TOPIC || frame->topics & topic)
		return weft_otf2_add_event(stream, place_named(stream, name));

	struct weft_otf2_subject subject = {frame->span, false};

	frame->topics |= topic;
	weft_otf2_attach(stream, subject);
	return subject;
}
