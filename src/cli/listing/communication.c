/* The records that join locations: messages and collectives. */
#include "analysis/members.h"
#include "cli/listing/listing.h"

static void put_span_number(const struct weft_lister *lister, int64_t number)
{
	if (number == WEFT_NO_SPAN)
		weft_table_blank(lister->table);
	else
		weft_table_integer(lister->table, number);
}

/* The regions of the calls that posted and completed one end, or WEFT_NONE. */
struct call_regions {
	uint32_t post, done;
};

static bool find_region(const struct weft_lister *lister, uint32_t location, int64_t span,
			uint32_t *region, GError **error)
{
	const void *place;
	bool sound = weft_call_find(lister->places, location, span, &place, error);

	*region = place ? lister->archive->places[*(const uint32_t *)place].region : WEFT_NONE;
	return sound;
}

/* Comes before a row is begun, so that damage leaves no half of one. */
static bool find_regions(const struct weft_lister *lister, const struct weft_calls *calls,
			 struct call_regions *regions, GError **error)
{
	return find_region(lister, calls->post_location, calls->post_span, &regions->post, error) &&
	       find_region(lister, calls->done_location, calls->done_span, &regions->done, error);
}

/* Threads may share a request, so each span's number needs its own thread beside it. */
static void put_call(const struct weft_lister *lister, uint32_t location, int64_t span,
		     uint32_t region)
{
	weft_table_index(lister->table, location == WEFT_NONE
						? WEFT_NONE
						: lister->archive->locations[location].thread);
	put_span_number(lister, span);
	weft_lister_put_region(lister, region);
}

static void put_calls(const struct weft_lister *lister, const struct weft_calls *calls,
		      struct call_regions regions)
{
	put_call(lister, calls->post_location, calls->post_span, regions.post);
	put_call(lister, calls->done_location, calls->done_span, regions.done);
}

static void put_world_rank(const struct weft_lister *lister, struct weft_world_rank who)
{
	weft_table_index(lister->table, who.rank);
	weft_table_index(lister->table, who.job);
}

static void put_end(const struct weft_lister *lister, uint32_t location)
{
	put_world_rank(lister, weft_location_world_rank(lister->archive, location));
	weft_table_name(lister->table, weft_names_location(lister->names, location));
}

static void put_time(const struct weft_lister *lister, int64_t time, bool known)
{
	if (known)
		weft_table_integer(lister->table, time);
	else
		weft_table_blank(lister->table);
}

/* The first is for unmatched messages only. */
static const struct weft_column message_columns[] = {
	{"missing", "missing", WEFT_STYLE_NAME},
	{"sender", NULL, WEFT_STYLE_NUMBER},
	{"sender_job", NULL, WEFT_STYLE_NUMBER},
	{"sender_location", "sender", WEFT_STYLE_NAME},
	{"receiver", NULL, WEFT_STYLE_NUMBER},
	{"receiver_job", NULL, WEFT_STYLE_NUMBER},
	{"receiver_location", "receiver", WEFT_STYLE_NAME},
	{"tag", "tag", WEFT_STYLE_NUMBER},
	{"bytes", "bytes", WEFT_STYLE_NUMBER},
	{"send_ns", "sent (s)", WEFT_STYLE_SECONDS},
	{"receive_ns", "received (s)", WEFT_STYLE_SECONDS},
	{"communicator", "comm", WEFT_STYLE_NUMBER},
	{"communicator_name", "comm name", WEFT_STYLE_NAME},
	{"name", "name", WEFT_STYLE_NAME},
	{"send_post_thread", NULL, WEFT_STYLE_NUMBER},
	{"send_post_span", NULL, WEFT_STYLE_NUMBER},
	{"send_post_call", "send post", WEFT_STYLE_NAME},
	{"send_done_thread", NULL, WEFT_STYLE_NUMBER},
	{"send_done_span", NULL, WEFT_STYLE_NUMBER},
	{"send_done_call", "send done", WEFT_STYLE_NAME},
	{"receive_post_thread", NULL, WEFT_STYLE_NUMBER},
	{"receive_post_span", NULL, WEFT_STYLE_NUMBER},
	{"receive_post_call", "receive post", WEFT_STYLE_NAME},
	{"receive_done_thread", NULL, WEFT_STYLE_NUMBER},
	{"receive_done_span", NULL, WEFT_STYLE_NUMBER},
	{"receive_done_call", "receive done", WEFT_STYLE_NAME},
};

static bool write_message(const struct weft_lister *lister, enum weft_table table,
			  const struct weft_message *message, GError **error)
{
	struct call_regions send;
	struct call_regions receive;

	if (!find_regions(lister, &message->send, &send, error) ||
	    !find_regions(lister, &message->receive, &receive, error))
		return false;
	if (table != WEFT_MESSAGES)
		weft_table_name(lister->table, table == WEFT_UNMATCHED_SENDS ? "receive" : "send");
	put_end(lister, message->send.post_location);
	put_end(lister, message->receive.done_location);
	weft_table_integer(lister->table, message->tag);
	weft_table_integer(lister->table, message->bytes);
	put_time(lister, message->send_time, table != WEFT_UNMATCHED_RECEIVES);
	put_time(lister, message->receive_time, table != WEFT_UNMATCHED_SENDS);
	weft_lister_put_communicator(lister, message->communicator);
	weft_lister_put_region(lister, message->region);
	put_calls(lister, &message->send, send);
	put_calls(lister, &message->receive, receive);
	return weft_table_end_row(lister->table);
}

static bool is_selected(const struct weft_lister *lister, uint32_t location)
{
	return weft_selection_has(lister->selection, lister->archive, location);
}

static bool write_messages(const struct weft_lister *lister, enum weft_table table, GError **error)
{
	struct weft_cursor *cursor = weft_lister_open(lister, table, 0);
	bool going = true;

	for (const struct weft_message *message; going && (message = weft_cursor_next(cursor));)
		if (is_selected(lister, message->send.post_location) ||
		    is_selected(lister, message->receive.done_location))
			going = write_message(lister, table, message, error);
	return weft_cursor_close(cursor, going ? error : NULL) && going;
}

static bool write_matched(const struct weft_lister *lister, GError **error)
{
	return write_messages(lister, WEFT_MESSAGES, error);
}

static bool write_unmatched(const struct weft_lister *lister, GError **error)
{
	return write_messages(lister, WEFT_UNMATCHED_SENDS, error) &&
	       write_messages(lister, WEFT_UNMATCHED_RECEIVES, error);
}

const struct weft_listing weft_message_listing = {message_columns + 1,
						  G_N_ELEMENTS(message_columns) - 1, write_matched};
const struct weft_listing weft_unmatched_listing = {message_columns, G_N_ELEMENTS(message_columns),
						    write_unmatched};

static const struct weft_column collective_columns[] = {
	WEFT_LOCATION_COLUMNS,
	{"name", "name", WEFT_STYLE_NAME},
	{"start_ns", "start (s)", WEFT_STYLE_SECONDS},
	{"end_ns", "end (s)", WEFT_STYLE_SECONDS},
	{"communicator", "comm", WEFT_STYLE_NUMBER},
	{"communicator_name", "comm name", WEFT_STYLE_NAME},
	{"instance", "instance", WEFT_STYLE_NUMBER},
	{"root", "root", WEFT_STYLE_NUMBER},
	{"root_world_rank", NULL, WEFT_STYLE_NUMBER},
	{"root_job", NULL, WEFT_STYLE_NUMBER},
	{"bytes_sent", "sent", WEFT_STYLE_NUMBER},
	{"bytes_received", "received", WEFT_STYLE_NUMBER},
	{"post_thread", NULL, WEFT_STYLE_NUMBER},
	{"post_span", NULL, WEFT_STYLE_NUMBER},
	{"post_call", NULL, WEFT_STYLE_NAME},
	{"done_thread", NULL, WEFT_STYLE_NUMBER},
	{"done_span", NULL, WEFT_STYLE_NUMBER},
	{"done_call", "completed by", WEFT_STYLE_NAME},
};

static bool write_collective(const struct weft_lister *lister,
			     const struct weft_collective *collective, GError **error)
{
	struct call_regions regions;

	if (!find_regions(lister, &collective->calls, &regions, error))
		return false;
	weft_lister_put_location(lister, collective->calls.post_location);
	weft_lister_put_region(lister, collective->region);
	weft_table_integer(lister->table, collective->start);
	weft_table_integer(lister->table, collective->end);
	weft_lister_put_communicator(lister, collective->communicator);
	weft_table_integer(lister->table, collective->instance);
	weft_table_index(lister->table, collective->root);
	put_world_rank(lister, weft_member_world_rank(lister->archive, collective->communicator,
						      collective->root_side, collective->root));
	weft_table_integer(lister->table, collective->bytes_sent);
	weft_table_integer(lister->table, collective->bytes_received);
	put_calls(lister, &collective->calls, regions);
	return weft_table_end_row(lister->table);
}

static bool write_collectives(const struct weft_lister *lister, GError **error)
{
	struct weft_cursor *cursor = weft_lister_open(lister, WEFT_COLLECTIVES, 0);
	bool going = true;

	for (const struct weft_collective *row; going && (row = weft_cursor_next(cursor));)
		if (is_selected(lister, row->calls.post_location))
			going = write_collective(lister, row, error);
	return weft_cursor_close(cursor, going ? error : NULL) && going;
}

const struct weft_listing weft_collective_listing = {
	collective_columns, G_N_ELEMENTS(collective_columns), write_collectives};
