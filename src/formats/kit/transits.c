#include "formats/kit/transits.h"

#include "archive/cursor.h"
#include "formats/kit/progress.h"

#include <string.h>

enum {
	PROGRESS_ROWS = 65536
};

struct sorting {
	const struct weft_archive *archive;
	unsigned wanted;
	struct weft_sorter *sorted;
	struct weft_sorter *untimed; /* by location and span, whose start or end is their time */
	struct weft_sorter *linked;  /* sends with attributes, by link */
	int64_t count;
};

static bool ends(enum weft_moment_kind kind)
{
	return kind == WEFT_MOMENT_RECEIVE || kind == WEFT_MOMENT_SEND_DONE ||
	       kind == WEFT_MOMENT_COLLECTIVE_END;
}

static struct weft_transit *put(struct weft_sorter *sorter, struct weft_sort_key key,
				const struct weft_transit *transit, size_t attributes)
{
	return memcpy(weft_sorter_add(sorter, key,
				      sizeof *transit + attributes * sizeof(struct weft_attribute)),
		      transit, sizeof *transit);
}

static struct weft_sort_key key_of(enum weft_moment_kind kind, uint32_t location, int64_t time,
				   int64_t span)
{
	/* A damaged number must not overflow. */
	return (struct weft_sort_key){
		location, time,
		WEFT_TRANSIT_TURN(CLAMP(span, WEFT_NO_SPAN, INT64_MAX / 4), ends(kind))};
}

static void add(struct sorting *sorting, struct weft_transit *transit, enum weft_moment_kind kind,
		uint32_t location, int64_t time, int64_t span)
{
	if (!(sorting->wanted & 1U << kind) || location == WEFT_NONE)
		return;
	transit->kind = kind;
	if (kind == WEFT_MOMENT_SEND && transit->message.link != WEFT_NONE)
		put(sorting->linked, (struct weft_sort_key){.first = transit->message.link},
		    transit, 0);
	else if (kind == WEFT_MOMENT_SEND_DONE || kind == WEFT_MOMENT_RECEIVE_POSTED)
		put(sorting->untimed, (struct weft_sort_key){location, span, 0}, transit, 0);
	else
		put(sorting->sorted, key_of(kind, location, time, span), transit, 0);
}

static bool takes_two_calls(const struct weft_calls *calls)
{
	return calls->post_span != calls->done_span || calls->post_location != calls->done_location;
}

static bool add_messages(struct sorting *sorting, enum weft_table table, GError **error)
{
	struct weft_cursor *cursor =
		weft_cursor_open(sorting->archive, table, 0, WEFT_EARLIEST, WEFT_LATEST);
	bool sends = table != WEFT_UNMATCHED_RECEIVES, receives = table != WEFT_UNMATCHED_SENDS;
	struct weft_transit transit = {.matched = sends && receives};
	const struct weft_calls *send = &transit.message.send, *receive = &transit.message.receive;

	for (const struct weft_message *row; (row = weft_cursor_next(cursor));) {
		transit.number = sorting->count++;
		transit.message = *row;
		if (transit.matched && transit.number % PROGRESS_ROWS == 0)
			weft_progress("sorting messages",
				      (double)transit.number /
					      (double)MAX(sorting->archive->overview->messages, 1));
		if (sends)
			add(sorting, &transit, WEFT_MOMENT_SEND, send->post_location,
			    row->send_time, send->post_span);
		if (sends && send->done_span != WEFT_NO_SPAN && takes_two_calls(send))
			add(sorting, &transit, WEFT_MOMENT_SEND_DONE, send->done_location, 0,
			    send->done_span);
		if (receives && receive->post_span != WEFT_NO_SPAN && takes_two_calls(receive))
			add(sorting, &transit, WEFT_MOMENT_RECEIVE_POSTED, receive->post_location,
			    0, receive->post_span);
		if (receives)
			add(sorting, &transit, WEFT_MOMENT_RECEIVE, receive->done_location,
			    row->receive_time, receive->done_span);
	}
	return weft_cursor_close(cursor, error);
}

static bool add_collectives(struct sorting *sorting, GError **error)
{
	struct weft_cursor *cursor =
		weft_cursor_open(sorting->archive, WEFT_COLLECTIVES, 0, WEFT_EARLIEST, WEFT_LATEST);
	struct weft_transit transit = {0};

	for (const struct weft_collective *row; (row = weft_cursor_next(cursor));) {
		const struct weft_calls *calls = &row->calls;

		transit.number = sorting->count++;
		transit.collective = *row;
		add(sorting, &transit, WEFT_MOMENT_COLLECTIVE_BEGIN, calls->post_location,
		    row->start, calls->post_span);
		add(sorting, &transit, WEFT_MOMENT_COLLECTIVE_END, calls->done_location, row->end,
		    calls->done_span == WEFT_NO_SPAN ? calls->post_span : calls->done_span);
	}
	return weft_cursor_close(cursor, error);
}

static bool attach_attributes(struct sorting *sorting, GError **error)
{
	struct weft_cursor *cursor = weft_cursor_open(sorting->archive, WEFT_LINK_ATTRIBUTES, 0,
						      WEFT_EARLIEST, WEFT_LATEST);
	const struct weft_attribute *next = weft_cursor_next(cursor);
	g_autoptr(GArray) own = g_array_new(FALSE, FALSE, sizeof *next);

	for (const struct weft_sorted *record; (record = weft_sorter_next(sorting->linked));) {
		const struct weft_transit *transit = (const void *)record->bytes;
		const struct weft_message *message = &transit->message;

		g_array_set_size(own, 0);
		for (; next && next->subject <= message->link; next = weft_cursor_next(cursor))
			if (next->subject == message->link)
				g_array_append_vals(own, next, 1);

		struct weft_transit *copy = put(sorting->sorted,
						key_of(transit->kind, message->send.post_location,
						       message->send_time, message->send.post_span),
						transit, own->len);

		if (own->len)
			memcpy(copy->attributes, own->data, own->len * sizeof *next);
	}
	return weft_cursor_close(cursor, error);
}

/* Takes the records of one location, and returns the one after them. */
static const struct weft_sorted *
time_location(struct sorting *sorting, const struct weft_sorted *record, struct weft_cursor *spans)
{
	const struct weft_span *span = weft_cursor_next(spans);

	for (int64_t location = record->key.first; record && record->key.first == location;
	     record = weft_sorter_next(sorting->untimed)) {
		const struct weft_transit *transit = (const void *)record->bytes;

		while (span && weft_cursor_number(spans) < record->key.second)
			span = weft_cursor_next(spans);
		if (span)
			put(sorting->sorted,
			    key_of(transit->kind, location,
				   ends(transit->kind) ? span->end : span->start,
				   record->key.second),
			    transit, 0);
	}
	return record;
}

static bool find_times(struct sorting *sorting, const uint32_t *first_tracks, GError **error)
{
	for (const struct weft_sorted *record = weft_sorter_next(sorting->untimed); record;) {
		uint32_t track = first_tracks[record->key.first];

		if (track == WEFT_NONE) {
			record = weft_sorter_next(sorting->untimed);
			continue;
		}

		struct weft_cursor *spans = weft_cursor_open(sorting->archive, WEFT_SPANS, track,
							     WEFT_EARLIEST, WEFT_LATEST);

		record = time_location(sorting, record, spans);
		if (!weft_cursor_close(spans, error))
			return false;
	}
	return true;
}

bool weft_transits_sort(const struct weft_archive *archive, unsigned wanted,
			const uint32_t *first_tracks, struct weft_sorter *sorted, GError **error)
{
	struct sorting sorting = {archive, wanted, sorted, weft_sorter_new(), weft_sorter_new(), 0};
	bool messages = wanted & (WEFT_MOMENT(SEND) | WEFT_MOMENT(RECEIVE) |
				  WEFT_MOMENT(SEND_DONE) | WEFT_MOMENT(RECEIVE_POSTED));
	bool collectives = wanted & (WEFT_MOMENT(COLLECTIVE_BEGIN) | WEFT_MOMENT(COLLECTIVE_END));
	bool done = (!messages || (add_messages(&sorting, WEFT_MESSAGES, error) &&
				   add_messages(&sorting, WEFT_UNMATCHED_SENDS, error) &&
				   add_messages(&sorting, WEFT_UNMATCHED_RECEIVES, error))) &&
		    (!collectives || add_collectives(&sorting, error)) &&
		    attach_attributes(&sorting, error) && find_times(&sorting, first_tracks, error);

	done = weft_sorter_close(sorting.untimed, done ? error : NULL) && done;
	return weft_sorter_close(sorting.linked, done ? error : NULL) && done;
}
