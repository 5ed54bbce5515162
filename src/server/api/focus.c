#include "server/api/focus.h"

#include "analysis/misuse.h"
#include "archive/cursor.h"
#include "archive/scan.h"
#include "timeline/layout/colour.h"

enum {
	CHEAP_ROWS = 500000,
	AFFORDABLE_ROWS = 4000000,
	UTMOST_ROWS = 20000000,
	WIDENING = 8,
	MOST_COLLECTIVES = 16, /* of one call, that are compared */
};

static void clear_focus(void *pointer)
{
	struct weft_focus *focus = pointer;

	g_array_unref(focus->messages);
	g_array_unref(focus->members);
}

void weft_focus_release(struct weft_focus *focus)
{
	if (focus)
		g_atomic_rc_box_release_full(focus, clear_focus);
}

/* Copies the item's row to `row`. */
static bool find_row(const struct weft_archive *archive, struct weft_item item, void *row,
		     size_t size, GError **error)
{
	bool is_message = item.kind == WEFT_ITEM_MESSAGE, found = false;
	enum weft_table table = is_message                    ? WEFT_MESSAGES
				: item.kind == WEFT_ITEM_SPAN ? WEFT_SPANS
							      : WEFT_EVENTS;
	struct weft_cursor *cursor =
		weft_cursor_open(archive, table, is_message ? 0 : item.owner, item.time, item.time);

	for (const void *next; !found && (next = weft_cursor_next(cursor));) {
		const struct weft_message *message = next;

		found = *(const int64_t *)next == item.time &&
			(is_message ? message->send.post_location == item.owner &&
					      weft_message_mark(message) == item.number
				    : weft_cursor_number(cursor) == item.number);
		if (found)
			memcpy(row, next, size);
	}
	return weft_cursor_close(cursor, error) &&
	       (found || weft_fail_usage(error, "this trace has no such record"));
}

bool weft_call_look_up(const struct weft_session *session, uint32_t location, int64_t number,
		       struct weft_call *call, GError **error)
{
	uint32_t track = location == WEFT_NONE ? WEFT_NONE : session->first_tracks[location];

	if (track == WEFT_NONE || number == WEFT_NO_SPAN)
		return true;
	if (!weft_span_find(session->archive, track, number, &call->span, error))
		return false;
	call->item = (struct weft_item){call->span.start, WEFT_ITEM_SPAN, track, number};
	return true;
}

static bool find_calls(const struct weft_session *session, struct weft_calls calls,
		       struct weft_call found[2], GError **error)
{
	return weft_call_look_up(session, calls.post_location, calls.post_span, &found[0], error) &&
	       weft_call_look_up(session, calls.done_location, calls.done_span, &found[1], error);
}

bool weft_focus_takes_part(const struct weft_focus *focus, struct weft_calls calls)
{
	return (calls.post_location == focus->location && calls.post_span == focus->item.number) ||
	       (calls.done_location == focus->location && calls.done_span == focus->item.number);
}

static void note_message(void *context, const void *row)
{
	struct weft_focus *focus = context;
	const struct weft_message *message = row;

	if ((weft_focus_takes_part(focus, message->send) ||
	     weft_focus_takes_part(focus, message->receive)) &&
	    ++focus->message_count <= WEFT_MOST_RELATED_MESSAGES)
		g_array_append_vals(focus->messages, message, 1);
}

static void note_unmatched(void *context, const void *row)
{
	struct weft_focus *focus = context;
	const struct weft_message *message = row;

	focus->unmatched_count += weft_focus_takes_part(focus, message->send) ||
				  weft_focus_takes_part(focus, message->receive);
}

static void note_own_collective(void *context, const void *row)
{
	struct weft_focus *focus = context;

	if (weft_focus_takes_part(focus, ((const struct weft_collective *)row)->calls) &&
	    ++focus->collective_count <= MOST_COLLECTIVES)
		g_array_append_vals(focus->members, row, 1);
}

static void note_member(void *context, const void *row)
{
	GArray *members = context;
	const struct weft_collective *own = (const void *)members->data, *other = row;

	if (other->instance == own->instance && other->communicator == own->communicator &&
	    other->calls.post_location != own->calls.post_location)
		g_array_append_vals(members, other, 1);
}

uint32_t weft_communicator_traced(const struct weft_archive *archive, uint32_t communicator)
{
	uint32_t count = 0;

	for (uint32_t i = 0; i < archive->counts[WEFT_MEMBER_RANGES]; i++)
		if (archive->member_ranges[i].communicator == communicator)
			count += archive->member_ranges[i].count;
	return count;
}

/* Members need not overlap in time, so the search widens until it has them all. */
static bool find_members(const struct weft_archive *archive, GArray *members, GError **error)
{
	struct weft_collective own = g_array_index(members, struct weft_collective, 0);
	uint32_t expected = weft_communicator_traced(archive, own.communicator);
	int64_t run = archive->overview->end - archive->overview->start;

	for (int64_t margin = 0; own.instance >= 0 && members->len < expected;) {
		int64_t from = own.start - margin, to = own.end + margin;

		if (margin &&
		    weft_cursor_cost(archive, WEFT_COLLECTIVES, 0, from, to) > AFFORDABLE_ROWS)
			break;
		if (!weft_scan(archive, WEFT_COLLECTIVES, 0, from, to, note_member,
			       g_array_set_size(members, 1), error))
			return false;
		if (margin >= run)
			break;
		margin =
			margin > run / WIDENING ? run : WIDENING * margin + own.end - own.start + 1;
	}
	return true;
}

const struct weft_collective *weft_last_member(const GArray *members)
{
	const struct weft_collective *all = (const void *)members->data, *last = all;

	for (guint i = 1; i < members->len; i++)
		last = all[i].start > last->start ? &all[i] : last;
	return last;
}

/* A wait may complete several. The one that was entered last is the one that it waited for. */
static bool find_collective(const struct weft_archive *archive, struct weft_focus *focus,
			    GError **error)
{
	if (!weft_scan(archive, WEFT_COLLECTIVES, 0, focus->start, focus->end, note_own_collective,
		       focus, error))
		return false;

	g_autoptr(GArray) own = g_array_copy(focus->members);

	for (guint i = 0; i < own->len; i++) {
		g_autoptr(GArray) members =
			g_array_new(FALSE, FALSE, sizeof(struct weft_collective));

		if (!find_members(
			    archive,
			    g_array_append_vals(members,
						&g_array_index(own, struct weft_collective, i), 1),
			    error))
			return false;
		if (i == 0 ||
		    weft_last_member(members)->start > weft_last_member(focus->members)->start)
			g_array_append_vals(g_array_set_size(focus->members, 0), members->data,
					    members->len);
	}
	return true;
}

/* A receive is posted before its message leaves, and a send may complete after it has arrived. So
 * the search takes in as much time around the call as `budget` rows pay for. */
static bool scan_around(const struct weft_archive *archive, enum weft_table table,
			struct weft_focus *focus, int64_t budget, weft_row_sink *sink,
			GError **error)
{
	int64_t margin = archive->overview->end - archive->overview->start;
	int64_t least = weft_cursor_cost(archive, table, 0, focus->start, focus->end);

	while (margin > 0 && weft_cursor_cost(archive, table, 0, focus->start - margin,
					      focus->end + margin) > least + budget)
		margin /= WIDENING;
	return weft_scan(archive, table, 0, focus->start - margin, focus->end + margin, sink, focus,
			 error);
}

static bool find_related(const struct weft_session *session, struct weft_focus *focus,
			 GError **error)
{
	const struct weft_archive *archive = session->archive;
	uint32_t region = archive->places[focus->span.place].region;

	/* A region of the program may span the run, and seldom has messages of its own. */
	if (session->first_tracks[focus->location] != focus->item.owner ||
	    (archive->regions[region].paradigm != WEFT_PARADIGM_MPI &&
	     weft_cursor_cost(archive, WEFT_MESSAGES, 0, focus->start, focus->end) >
		     AFFORDABLE_ROWS))
		return true;
	if (!scan_around(archive, WEFT_MESSAGES, focus, CHEAP_ROWS, note_message, error) ||
	    !scan_around(archive, WEFT_UNMATCHED_SENDS, focus, CHEAP_ROWS, note_unmatched, error) ||
	    !scan_around(archive, WEFT_UNMATCHED_RECEIVES, focus, CHEAP_ROWS, note_unmatched,
			 error) ||
	    !find_collective(archive, focus, error))
		return false;
	/* A receive for a last message may be posted at the very start. */
	return focus->message_count + focus->unmatched_count > 0 ||
	       weft_family_of(weft_session_region(session, region)) != WEFT_FAMILY_POINT_TO_POINT ||
	       scan_around(archive, WEFT_MESSAGES, focus, UTMOST_ROWS, note_message, error);
}

static bool fill(const struct weft_session *session, struct weft_focus *focus, bool brief,
		 GError **error)
{
	const struct weft_archive *archive = session->archive;
	struct weft_item item = focus->item;

	if (item.kind == WEFT_ITEM_EVENT)
		return find_row(archive, item, &focus->event, sizeof focus->event, error);
	if (item.kind == WEFT_ITEM_SPAN) {
		if (!find_row(archive, item, &focus->span, sizeof focus->span, error))
			return false;
		focus->location = archive->tracks[item.owner].location;
		focus->end = focus->span.end;
		return brief || find_related(session, focus, error);
	}
	if (!find_row(archive, item, &focus->message, sizeof focus->message, error))
		return false;
	focus->end = focus->message.receive_time;
	return find_calls(session, focus->message.send, &focus->calls[0], error) &&
	       find_calls(session, focus->message.receive, &focus->calls[2], error);
}

struct weft_focus *weft_focus_find(const struct weft_session *session, struct weft_item item,
				   bool brief, GError **error)
{
	g_autoptr(weft_focus_t) focus = g_atomic_rc_box_new(struct weft_focus);

	*focus = (struct weft_focus){
		.item = item,
		.location = item.owner,
		.start = item.time,
		.end = item.time,
		.messages = g_array_new(FALSE, FALSE, sizeof(struct weft_message)),
		.members = g_array_new(FALSE, FALSE, sizeof(struct weft_collective))};
	return fill(session, focus, brief, error) ? g_steal_pointer(&focus) : NULL;
}

struct weft_focus *weft_focus_read(struct weft_session *session, struct weft_request *request)
{
	struct weft_item item = weft_item_read(session, request, "pick");

	if (request->error || item.kind == WEFT_ITEM_NONE)
		return NULL;

	g_autoptr(GMutexLocker) held G_GNUC_UNUSED = g_mutex_locker_new(&session->lock);

	if (!session->focus || memcmp(&session->focus->item, &item, sizeof item) != 0) {
		weft_focus_release(session->focus);
		session->focus = weft_focus_find(session, item, false, &request->error);
	}
	return session->focus ? g_atomic_rc_box_acquire(session->focus) : NULL;
}
