/* Says in words what a record is: a title, fields of a name and a value, and links to others. */
#include "server/api/focus.h"

#include "analysis/units.h"
#include "archive/cursor.h"
#include "table/value.h"
#include "timeline/layout/overlay.h"

enum {
	MOST_LINKS = 40,
	MOST_ATTRIBUTES = 200
};

struct writer {
	GString *out;
	const struct weft_session *session;
	const struct weft_archive *archive;
	const struct weft_focus *focus;
};

static const char *location_name(const struct writer *writer, uint32_t location)
{
	const char *name = weft_names_location(writer->session->names, location);

	return name ? name : "unknown";
}

static const char *place_name(const struct writer *writer, uint32_t place)
{
	return weft_session_region(writer->session, writer->archive->places[place].region);
}

/* With a `link`, the field leads to that item. */
static G_GNUC_PRINTF(4, 5) void put_field(const struct writer *writer, const char *name,
					  const struct weft_item *link, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	g_autofree char *value = g_strdup_vprintf(format, arguments);
	va_end(arguments);

	weft_json_open(writer->out, NULL, '{');
	weft_json_text(writer->out, "name", name);
	weft_json_text(writer->out, "value", value);
	if (link)
		weft_item_put(writer->out, "link", *link);
	weft_json_close(writer->out, '}');
}

static void put_duration(const struct writer *writer, const char *name, int64_t ns)
{
	if (ABS(ns) < 1000)
		put_field(writer, name, NULL, "%s", weft_duration_caption(ns).text);
	else
		put_field(writer, name, NULL, "%s (%s ns)", weft_duration_caption(ns).text,
			  weft_count_label(ns).text);
}

static void put_size(const struct writer *writer, const char *name, int64_t bytes)
{
	put_field(writer, name, NULL, "%s bytes", weft_count_label(bytes).text);
}

static void put_communicator(const struct writer *writer, uint32_t index)
{
	if (index == WEFT_NONE)
		return;

	const struct weft_communicator *communicator = &writer->archive->communicators[index];
	uint32_t size = communicator->sizes[0] + communicator->sizes[1];

	if (communicator->name)
		put_field(writer, "Communicator", NULL, "%s (%u ranks)",
			  weft_archive_text(writer->archive, communicator->name), size);
	else
		put_field(writer, "Communicator", NULL, "number %u (%u ranks)", index, size);
}

static void put_site(const struct writer *writer, const char *name, uint32_t place)
{
	uint32_t site = writer->archive->places[place].site;

	if (site == WEFT_NONE)
		return;

	const char *source = weft_names_site(writer->session->names, site);
	const char *function = weft_site_function(writer->archive, site);

	put_field(writer, name, NULL, "%s%s%s", source, function ? " in " : "",
		  function ? function : "");
}

static bool put_attributes(const struct writer *writer, enum weft_table table, uint32_t owner,
			   int64_t subject, GError **error)
{
	const struct weft_archive *archive = writer->archive;
	struct weft_cursor *cursor = weft_cursor_open(archive, table, owner, subject, subject);
	int64_t count = 0;

	for (const struct weft_attribute *row; (row = weft_cursor_next(cursor));) {
		g_autofree char *value =
			++count <= MOST_ATTRIBUTES ? weft_value_text(archive, *row) : NULL;

		if (value)
			put_field(writer, weft_archive_text(archive, archive->keys[row->key].name),
				  NULL, "%s", value);
	}
	if (count > MOST_ATTRIBUTES)
		put_field(writer, "More attributes", NULL, "%s",
			  weft_count_label(count - MOST_ATTRIBUTES).text);
	return weft_cursor_close(cursor, error);
}

static void put_messages(const struct writer *writer)
{
	const struct weft_focus *focus = writer->focus;

	for (guint i = 0; i < MIN(focus->messages->len, MOST_LINKS); i++) {
		const struct weft_message *message =
			&g_array_index(focus->messages, struct weft_message, i);
		bool sends = weft_focus_takes_part(focus, message->send);
		struct weft_item item = weft_message_item(message);

		put_field(writer, sends ? "Message to" : "Message from", &item, "%s, %s, tag %d",
			  location_name(writer, sends ? message->receive.done_location
						      : message->send.post_location),
			  weft_size_label(message->bytes).text, message->tag);
	}
	if (focus->message_count > MOST_LINKS)
		put_field(writer, "More messages", NULL, "%s",
			  weft_count_label(focus->message_count - MOST_LINKS).text);
	if (focus->unmatched_count > 0)
		put_field(writer, "Unmatched", NULL, "%s with no other end in the trace",
			  weft_count_label(focus->unmatched_count).text);
}

static bool put_collective(const struct writer *writer, GError **error)
{
	const GArray *members = writer->focus->members;
	const struct weft_collective *own = (const void *)members->data;

	if (members->len == 0)
		return true;

	const struct weft_collective *last = weft_last_member(members);

	if (own->calls.post_span != writer->focus->item.number ||
	    own->calls.done_span != own->calls.post_span)
		put_field(writer, "Collective", NULL, "%s%s",
			  weft_session_region(writer->session, own->region),
			  writer->focus->collective_count > 1 ? ", the latest of several" : "");
	put_communicator(writer, own->communicator);
	if (own->root != WEFT_NONE && own->communicator != WEFT_NONE)
		put_field(writer, "Root", NULL, "%s (%u in the communicator)",
			  location_name(writer,
					weft_archive_member(writer->archive, own->communicator,
							    own->root_side, own->root)),
			  own->root);
	put_size(writer, "Sent", own->bytes_sent);
	put_size(writer, "Received", own->bytes_received);

	uint32_t traced = weft_communicator_traced(writer->archive, own->communicator);
	struct weft_call call = {0};

	put_field(writer, "Members", NULL, "%u of %u found", members->len,
		  MAX(traced, members->len));
	if (members->len < MAX(traced, 2))
		return true;
	if (!weft_call_look_up(writer->session, last->calls.post_location, last->calls.post_span,
			       &call, error))
		return false;
	put_field(writer, "Last to enter", last == own ? NULL : &call.item,
		  "%s, %s after this rank", location_name(writer, last->calls.post_location),
		  weft_duration_caption(last->start - own->start).text);
	return true;
}

static bool put_span(const struct writer *writer, GError **error)
{
	const struct weft_focus *focus = writer->focus;
	const struct weft_span *span = &focus->span;

	put_duration(writer, span->flags & WEFT_SPAN_UNFINISHED ? "Unfinished after" : "Duration",
		     span->end - span->start);
	if (span->calls > 1) {
		put_field(writer, "Folded calls", NULL, "%s", weft_count_label(span->calls).text);
		put_duration(writer, "Time in them", span->end - span->start - span->idle);
	}
	put_field(writer, "On", NULL, "%s", location_name(writer, focus->location));
	put_field(writer, "Start", NULL, "%s", weft_time_label(span->start).text);
	put_field(writer, "End", NULL, "%s", weft_time_label(span->end).text);
	put_site(writer, "Source", span->place);
	put_messages(writer);
	return put_collective(writer, error) &&
	       put_attributes(writer, WEFT_SPAN_ATTRIBUTES, focus->item.owner, focus->item.number,
			      error);
}

static bool put_event(const struct writer *writer, GError **error)
{
	const struct weft_focus *focus = writer->focus;

	put_field(writer, "On", NULL, "%s", location_name(writer, focus->location));
	put_field(writer, "Time", NULL, "%s", weft_time_label(focus->start).text);
	put_site(writer, "Source", focus->event.place);
	return put_attributes(writer, WEFT_EVENT_ATTRIBUTES, focus->location, focus->item.number,
			      error);
}

static void put_call(const struct writer *writer, const char *name, const struct weft_call *call)
{
	if (call->item.kind == WEFT_ITEM_NONE)
		return;
	put_field(writer, name, &call->item, "%s on %s", place_name(writer, call->span.place),
		  location_name(writer, writer->archive->tracks[call->item.owner].location));
	put_site(writer, "", call->span.place);
}

static bool are_one(const struct weft_call *calls)
{
	return calls[0].item.owner == calls[1].item.owner &&
	       calls[0].item.number == calls[1].item.number;
}

static bool put_message(const struct writer *writer, GError **error)
{
	const struct weft_message *message = &writer->focus->message;
	const struct weft_call *calls = writer->focus->calls;

	put_field(writer, "From", NULL, "%s", location_name(writer, message->send.post_location));
	put_field(writer, "To", NULL, "%s", location_name(writer, message->receive.done_location));
	/* A link of another format may say nothing of either. */
	if (message->communicator != WEFT_NONE || message->bytes)
		put_size(writer, "Size", message->bytes);
	if (message->communicator != WEFT_NONE || message->tag > 0)
		put_field(writer, "Tag", NULL, "%d", message->tag);
	put_communicator(writer, message->communicator);
	put_duration(writer, "Duration", message->receive_time - message->send_time);
	put_field(writer, "Start", NULL, "%s", weft_time_label(message->send_time).text);
	put_field(writer, "End", NULL, "%s", weft_time_label(message->receive_time).text);
	put_call(writer, "Sent by", &calls[0]);
	if (!are_one(&calls[0]))
		put_call(writer, "Send completed by", &calls[1]);
	if (!are_one(&calls[2]))
		put_call(writer, "Receive posted by", &calls[2]);
	put_call(writer, "Received by", &calls[3]);
	return message->link == WEFT_NONE ||
	       put_attributes(writer, WEFT_LINK_ATTRIBUTES, 0, message->link, error);
}

bool weft_focus_put(GString *out, const struct weft_session *session,
		    const struct weft_focus *focus, GError **error)
{
	const struct writer writer = {out, session, session->archive, focus};
	enum weft_item_kind kind = focus->item.kind;
	uint32_t region = kind == WEFT_ITEM_MESSAGE
				  ? focus->message.region
				  : session->archive
					    ->places[kind == WEFT_ITEM_SPAN ? focus->span.place
									    : focus->event.place]
					    .region;

	weft_item_put(out, "id", focus->item);
	weft_json_text(out, "title",
		       region == WEFT_NONE ? "Message" : weft_session_region(session, region));
	weft_json_integer(out, "start", focus->start - session->origin);
	weft_json_integer(out, "end", focus->end - session->origin);
	weft_json_open(out, "fields", '[');

	bool sound = kind == WEFT_ITEM_SPAN    ? put_span(&writer, error)
		     : kind == WEFT_ITEM_EVENT ? put_event(&writer, error)
					       : put_message(&writer, error);

	weft_json_close(out, ']');
	return sound;
}

void weft_answer_item(struct weft_session *session, struct weft_request *request,
		      struct weft_reply *reply)
{
	g_autoptr(weft_focus_t) focus = weft_focus_read(session, request);

	if (!focus) {
		weft_request_refuse(request, "pick", "given");
		return;
	}
	weft_json_open(reply->body, NULL, '{');
	weft_focus_put(reply->body, session, focus, &request->error);
	weft_json_close(reply->body, '}');
}
