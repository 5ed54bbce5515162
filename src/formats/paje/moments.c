/* Turns the archive's records into timed lines. */
#include "formats/paje/writer.h"

#include "archive/cursor.h"
#include "formats/kit/walk.h"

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

/* At one instant, a link ends before the states change and starts afterwards. */
static int turn_of(const struct weft_moment *moment)
{
	if (moment->kind != WEFT_MOMENT_SEND && moment->kind != WEFT_MOMENT_RECEIVE)
		return 0;
	return moment->time == moment->message->send_time ? 1 : -1;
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
	weft_paje_end_timed(writer, moment->time, turn_of(moment));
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
	writer->collectives++;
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
	writer->unwritten_link_attributes -= moment->attribute_count;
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

/* The walk would sort them by location, only for them to be sorted again by time. */
static bool write_plain_messages(struct paje_writer *writer, enum weft_table table, GError **error)
{
	struct weft_cursor *cursor =
		weft_cursor_open(writer->archive, table, 0, WEFT_EARLIEST, WEFT_LATEST);
	struct weft_moment moment = {.matched = table == WEFT_MESSAGES};

	for (; (moment.message = weft_cursor_next(cursor)); moment.number++) {
		for (int sends = 1; sends >= 0; sends--) {
			const struct weft_message *row = moment.message;

			moment.kind = sends ? WEFT_MOMENT_SEND : WEFT_MOMENT_RECEIVE;
			moment.location =
				sends ? row->send.post_location : row->receive.done_location;
			moment.time = sends ? row->send_time : row->receive_time;
			if (moment.location != WEFT_NONE &&
			    table != (sends ? WEFT_UNMATCHED_RECEIVES : WEFT_UNMATCHED_SENDS))
				write_half(writer, &moment, sends);
		}
	}
	return weft_cursor_close(cursor, error);
}

bool weft_paje_write_records(struct paje_writer *writer, GError **error)
{
	const unsigned wanted = WEFT_MOMENT(ENTER) | WEFT_MOMENT(LEAVE) | WEFT_MOMENT(EVENT) |
				WEFT_MOMENT(SAMPLE) | WEFT_MOMENT(GAP) |
				WEFT_MOMENT(COLLECTIVE_END) | WEFT_MOMENT(END);

	if (writer->unwritten_link_attributes > 0)
		return weft_walk(writer->archive, wanted | WEFT_MOMENT(SEND) | WEFT_MOMENT(RECEIVE),
				 write_moment, writer, error);
	return write_plain_messages(writer, WEFT_MESSAGES, error) &&
	       write_plain_messages(writer, WEFT_UNMATCHED_SENDS, error) &&
	       write_plain_messages(writer, WEFT_UNMATCHED_RECEIVES, error) &&
	       weft_walk(writer->archive, wanted, write_moment, writer, error);
}
