/* Writes the records in order of time. */
#include "formats/paje/paje.h"

#include "archive/cursor.h"
#include "formats/kit/walk.h"
#include "formats/paje/writer.h"

static void begin(struct paje_writer *writer, enum paje_kind kind, uint32_t type, uint32_t location)
{
	weft_paje_begin(writer, kind);
	paje_add_type(writer, PAJE_TYPE, type);
	paje_add_container(writer, PAJE_CONTAINER, location);
}

static void begin_valued(struct paje_writer *writer, enum paje_kind kind, uint32_t type,
			 uint32_t location, uint32_t region)
{
	const GString *value = weft_paje_value(writer, type, region, kind == PAJE_PUSH_STATE);

	begin(writer, kind, type, location);
	weft_encode_bytes(paje_add(writer, PAJE_VALUE), value->str, value->len);
}

static weft_text type_name(const struct paje_writer *writer, uint32_t region)
{
	return region == WEFT_NONE ? WEFT_NONE : writer->archive->regions[region].type;
}

static bool has_field(const struct paje_signature *signature, uint32_t field)
{
	for (uint32_t i = 0; i < signature->count; i++)
		if (signature->fields[i] == field)
			return true;
	return false;
}

static void end(struct paje_writer *writer, const struct weft_moment *moment)
{
	for (uint32_t i = 0; i < moment->attribute_count; i++) {
		const struct weft_attribute *attribute = &moment->attributes[i];
		uint32_t field = PAJE_FIELDS + attribute->key;

		if (writer->signature.count == PAJE_MOST_WRITTEN_FIELDS ||
		    has_field(&writer->signature, field))
			writer->lost_attributes++;
		else
			weft_paje_add_keyed(writer, field, attribute->key, attribute->value);
	}
	weft_paje_end_timed(writer, moment->time, 0);
}

static void write_place(struct paje_writer *writer, const struct weft_moment *moment,
			enum paje_kind kind, uint32_t type, struct weft_place place)
{
	begin_valued(writer, kind, type, moment->location, place.region);
	if (place.site != WEFT_NONE)
		weft_encode_literal(paje_add(writer, PAJE_SITE), writer->site_labels[place.site]);
	end(writer, moment);
}

static void write_pop(struct paje_writer *writer, const struct weft_moment *moment)
{
	const struct weft_span *span = moment->span;

	begin(writer, PAJE_POP_STATE, writer->track_types[moment->track], moment->location);
	if (span->flags)
		paje_add_integer(writer, PAJE_FLAGS, span->flags);
	if (span->calls > 1 || span->idle) {
		paje_add_integer(writer, PAJE_CALLS, MAX(span->calls, 1));
		weft_paje_add_time(writer, PAJE_IDLE, span->idle);
	}
	end(writer, moment);
}

static void write_event(struct paje_writer *writer, const struct weft_moment *moment)
{
	struct weft_place place = writer->archive->places[moment->event->place];

	write_place(writer, moment, PAJE_NEW_EVENT,
		    weft_paje_event_type(writer, writer->location_types[moment->location],
					 type_name(writer, place.region), "Event"),
		    place);
}

static void write_sample(struct paje_writer *writer, const struct weft_moment *moment)
{
	const struct weft_sample *sample = moment->sample;

	if (writer->archive->keys[sample->key].value_type == WEFT_VALUE_TEXT) {
		writer->text_samples++;
		return;
	}
	begin(writer, PAJE_SET_VARIABLE,
	      weft_paje_variable_type(writer, writer->location_types[moment->location],
				      sample->key),
	      moment->location);
	weft_paje_add_keyed(writer, PAJE_VALUE, sample->key, sample->value);
	end(writer, moment);
}

static void begin_stand_in(struct paje_writer *writer, const struct weft_moment *moment,
			   const char *what, uint32_t region)
{
	begin_valued(writer, PAJE_NEW_EVENT,
		     weft_paje_event_type(writer, writer->location_types[moment->location],
					  type_name(writer, region), what),
		     moment->location, region);
}

static void write_gap(struct paje_writer *writer, const struct weft_moment *moment)
{
	begin_stand_in(writer, moment, "Gap", WEFT_NONE);
	weft_paje_add_time(writer, PAJE_OTHER_TIME, moment->gap->end);
	paje_add_integer(writer, PAJE_CAUSE, moment->gap->cause);
	end(writer, moment);
}

static void add_location(struct paje_writer *writer, enum paje_field field, uint32_t location)
{
	paje_add_integer(writer, field, location == WEFT_NONE ? -1 : (int64_t)location);
}

static void add_calls(struct paje_writer *writer, const struct weft_calls *calls, bool posts_here)
{
	int64_t span = posts_here ? calls->post_span : calls->done_span;

	if (span != WEFT_NO_SPAN)
		paje_add_integer(writer, PAJE_SPAN, span);
	if (calls->post_span != calls->done_span)
		paje_add_integer(writer, PAJE_OTHER_SPAN,
				 posts_here ? calls->done_span : calls->post_span);
	if (calls->post_location != calls->done_location)
		add_location(writer, PAJE_OTHER_LOCATION,
			     posts_here ? calls->done_location : calls->post_location);
}

static void write_collective(struct paje_writer *writer, const struct weft_moment *moment)
{
	const struct weft_collective *row = moment->collective;

	begin_stand_in(writer, moment, "Collective", row->region);
	weft_paje_add_time(writer, PAJE_OTHER_TIME, row->start);
	paje_add_integer(writer, PAJE_PATTERN, row->pattern);
	paje_add_index(writer, PAJE_COMMUNICATOR, row->communicator);
	paje_add_integer(writer, PAJE_INSTANCE, row->instance);
	paje_add_index(writer, PAJE_ROOT, row->root);
	if (row->root_side)
		paje_add_integer(writer, PAJE_SIDE, row->root_side);
	paje_add_integer(writer, PAJE_SENT, row->bytes_sent);
	paje_add_integer(writer, PAJE_RECEIVED, row->bytes_received);
	add_calls(writer, &row->calls, false);
	end(writer, moment);
}

static void begin_link(struct paje_writer *writer, const struct weft_moment *moment, bool sends)
{
	const struct weft_message *message = moment->message;
	uint32_t region = message->region;
	uint32_t type = weft_paje_link_type(
		writer, writer->location_types[message->send.post_location],
		writer->location_types[message->receive.done_location], type_name(writer, region));

	begin_valued(writer, sends ? PAJE_START_LINK : PAJE_END_LINK, type, WEFT_NONE, region);
	paje_add_container(writer, sends ? PAJE_START_CONTAINER : PAJE_END_CONTAINER,
			   moment->location);
	paje_add_integer(writer, PAJE_KEY, moment->number);
}

/* pj_dump refuses a link with one half, so that becomes an event. */
static void write_half(struct paje_writer *writer, const struct weft_moment *moment, bool sends)
{
	const struct weft_message *message = moment->message;
	uint32_t peer = sends ? message->receive.done_location : message->send.post_location;
	bool is_link = moment->matched && peer != WEFT_NONE;

	if (is_link) {
		begin_link(writer, moment, sends);
	} else {
		begin_stand_in(writer, moment, sends ? "Unmatched send" : "Unmatched receive",
			       message->region);
		add_location(writer, sends ? PAJE_RECEIVER : PAJE_SENDER, peer);
	}
	if (sends || !is_link) {
		paje_add_integer(writer, PAJE_SIZE, message->bytes);
		paje_add_integer(writer, PAJE_TAG, message->tag);
		paje_add_index(writer, PAJE_COMMUNICATOR, message->communicator);
		writer->messages += is_link == moment->matched;
	}
	add_calls(writer, sends ? &message->send : &message->receive, sends);
	writer->link_attributes += moment->attribute_count;
	end(writer, moment);
}

/* After all else of its time, and children before their parents. */
static void write_destruction(struct paje_writer *writer, const struct weft_moment *moment)
{
	weft_paje_begin(writer, PAJE_DESTROY);
	paje_add_type(writer, PAJE_TYPE, writer->location_types[moment->location]);
	paje_add_container(writer, PAJE_NAME, moment->location);
	weft_paje_end_timed(writer, moment->time, WEFT_NONE - moment->location);
}

static void write_moment(void *context, const struct weft_moment *moment)
{
	struct paje_writer *writer = context;

	switch (moment->kind) {
	case WEFT_MOMENT_ENTER:
		write_place(writer, moment, PAJE_PUSH_STATE, writer->track_types[moment->track],
			    writer->archive->places[moment->span->place]);
		break;
	case WEFT_MOMENT_LEAVE:
		write_pop(writer, moment);
		break;
	case WEFT_MOMENT_EVENT:
		write_event(writer, moment);
		break;
	case WEFT_MOMENT_SAMPLE:
		write_sample(writer, moment);
		break;
	case WEFT_MOMENT_GAP:
		write_gap(writer, moment);
		break;
	case WEFT_MOMENT_SEND:
	case WEFT_MOMENT_RECEIVE:
		write_half(writer, moment, moment->kind == WEFT_MOMENT_SEND);
		break;
	case WEFT_MOMENT_COLLECTIVE_END:
		write_collective(writer, moment);
		break;
	default:
		write_destruction(writer, moment);
	}
}

/* pj_dump refuses a value whose name is the alias of another. */
static GString *choose_value_prefix(const struct weft_archive *archive)
{
	GString *prefix = g_string_new("v");
	const char *end = archive->strings + archive->counts[WEFT_STRINGS];

	for (const char *text = archive->strings; text < end; text += strlen(text) + 1) {
		if (g_str_has_prefix(text, prefix->str) && g_ascii_isdigit(text[prefix->len])) {
			g_string_append_c(prefix, 'v');
			text = archive->strings;
		}
	}
	return prefix;
}

static void report_losses(const struct paje_writer *writer, struct weft_export *export)
{
	const struct weft_overview *overview = writer->archive->overview;
	int64_t link_attributes = weft_cursor_cost(writer->archive, WEFT_LINK_ATTRIBUTES, 0,
						   WEFT_EARLIEST, WEFT_LATEST);

	weft_export_lose(export, "texts with quotes or control characters, which were replaced",
			 g_hash_table_size(writer->changed_texts));
	weft_export_lose(export, "attributes",
			 writer->lost_attributes + link_attributes - writer->link_attributes);
	weft_export_lose(export, "counter samples that are text", writer->text_samples);
	weft_export_lose(export, "messages with an end at no location",
			 overview->messages + overview->unmatched_sends +
				 overview->unmatched_receives - writer->messages);
}

bool weft_paje_write(struct weft_export *export, GError **error)
{
	const unsigned wanted = WEFT_MOMENT(ENTER) | WEFT_MOMENT(LEAVE) | WEFT_MOMENT(EVENT) |
				WEFT_MOMENT(SAMPLE) | WEFT_MOMENT(GAP) | WEFT_MOMENT(SEND) |
				WEFT_MOMENT(RECEIVE) | WEFT_MOMENT(COLLECTIVE_END) |
				WEFT_MOMENT(END);
	const uint32_t *counts = export->archive->counts;
	g_autoptr(GString) definitions = g_string_new(NULL), values = g_string_new(NULL);
	g_autoptr(GString) value_prefix = choose_value_prefix(export->archive);
	g_autoptr(GHashTable) shapes = weft_paje_shapes_new(), numbers = weft_paje_numbers_new();
	g_autoptr(GHashTable) changed_texts = g_hash_table_new(NULL, NULL);
	g_autoptr(GHashTable) labels = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_autofree uint32_t *location_types = g_new(uint32_t, counts[WEFT_LOCATIONS]);
	g_autofree uint32_t *track_types = g_new(uint32_t, counts[WEFT_TRACKS]);
	g_autofree const char **key_labels = g_new(const char *, counts[WEFT_KEYS]);
	g_autofree const char **site_labels = g_new(const char *, counts[WEFT_SITES]);
	struct paje_writer writer = {.archive = export->archive,
				     .header = export->sink->out,
				     .definitions = definitions,
				     .timed = weft_sorter_new(),
				     .values = values,
				     .shapes = shapes,
				     .numbers = numbers,
				     .changed_texts = changed_texts,
				     .value_prefix = value_prefix,
				     .location_types = location_types,
				     .track_types = track_types,
				     .labels = labels,
				     .key_labels = key_labels,
				     .site_labels = site_labels};

	weft_paje_declare_locations(&writer);
	weft_paje_annotate(&writer);

	bool done = weft_walk(export->archive, wanted, write_moment, &writer, error);

	if (done) {
		weft_encode_bytes(export->sink->out, definitions->str, definitions->len);
		weft_paje_write_timed(&writer, export->sink);
		report_losses(&writer, export);
	}
	return weft_sorter_close(writer.timed, done ? error : NULL) && done;
}
