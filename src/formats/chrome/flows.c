/* Makes a message of each step along a flow, and writes the collectives. */
#include "archive/message_writer.h"
#include "formats/chrome/reader.h"
#include "formats/kit/progress.h"

enum {
	PROGRESS_POINTS = 65536
};

/* A copy of a point that waits for the other end. */
struct held {
	bool is_set;
	bool is_spent; /* it has been an end of a message, and needs no other */
	struct weft_chrome_point point;
	GString attributes;
};

struct traffic {
	struct weft_chrome_reader *reader;
	/* Pairs come in order of their ids, which only in Weft's own files is that of time. */
	struct weft_sorter *by_time;
	bool is_own;
	struct held from;
	struct held early; /* an end before any start */
	struct weft_message_writer messages;
	struct weft_stream unmatched[2], attributes; /* sends, receives */
	uint32_t links;
};

/* The number of a span holds only while its thread has the spans that it was written with. */
static void verify_call(struct weft_chrome_reader *reader, uint32_t location, int64_t *span)
{
	const struct weft_chrome_actor *home =
		location == WEFT_NONE ? NULL : g_ptr_array_index(reader->actors.homes, location);

	if (home && home->spans == home->defined_spans && *span >= 0 && *span < home->spans)
		return;
	reader->notes[WEFT_CHROME_UNBOUND] += *span != WEFT_NO_SPAN;
	*span = WEFT_NO_SPAN;
}

static void verify_calls(struct weft_chrome_reader *reader, struct weft_calls *calls)
{
	verify_call(reader, calls->post_location, &calls->post_span);
	verify_call(reader, calls->done_location, &calls->done_span);
}

static void write_message(struct traffic *traffic, enum weft_table table,
			  struct weft_message message, struct weft_chrome_attributes attributes)
{
	if (attributes.count > 0) {
		message.link = traffic->links++;
		weft_chrome_attach(&traffic->attributes, message.link, attributes);
	}
	if (table == WEFT_MESSAGES)
		weft_message_write(&traffic->messages, &message);
	else
		*weft_stream_add(&traffic->unmatched[table == WEFT_UNMATCHED_RECEIVES],
				 struct weft_message) = message;
}

/* Either end may be NULL. */
static void deliver(struct traffic *traffic, const struct weft_chrome_point *send,
		    const struct weft_chrome_point *receive,
		    struct weft_chrome_attributes attributes)
{
	const struct weft_chrome_point *first = send ? send : receive,
				       *last = receive ? receive : send;
	struct weft_calls missing = {WEFT_NO_SPAN, WEFT_NO_SPAN, first->peer, first->peer};
	enum weft_table table = !send      ? WEFT_UNMATCHED_RECEIVES
				: !receive ? WEFT_UNMATCHED_SENDS
					   : WEFT_MESSAGES;
	struct weft_message message = {.send_time = first->arrival,
				       .receive_time = last->arrival,
				       .bytes = first->bytes ? first->bytes : last->bytes,
				       .send = send ? send->calls : missing,
				       .receive = receive ? receive->calls : missing,
				       .communicator = first->communicator,
				       .tag = first->tag ? first->tag : last->tag,
				       .region = first->region,
				       .link = WEFT_NONE};

	traffic->reader->notes[WEFT_CHROME_BACKWARDS] += message.receive_time < message.send_time;
	if (traffic->is_own) {
		verify_calls(traffic->reader, &message.send);
		verify_calls(traffic->reader, &message.receive);
		write_message(traffic, table, message, attributes);
	} else {
		weft_chrome_put(traffic->by_time,
				(struct weft_sort_key){message.send_time, table, 0}, &message,
				sizeof message, attributes);
	}
}

static struct weft_chrome_attributes attributes_of(const struct held *held)
{
	return (struct weft_chrome_attributes){(const void *)held->attributes.str,
					       held->attributes.len /
						       sizeof(struct weft_chrome_attribute)};
}

static void add_attributes(struct held *held, struct weft_chrome_attributes more)
{
	if (more.count > 0)
		weft_encode_bytes(&held->attributes, more.items, more.count * sizeof *more.items);
}

static void arrive(struct traffic *traffic, const struct weft_chrome_point *end,
		   struct weft_chrome_attributes more)
{
	struct held *from = &traffic->from;
	size_t own = from->attributes.len;

	add_attributes(from, more);
	deliver(traffic, &from->point, end, attributes_of(from));
	from->attributes.len = own;
	from->is_spent = true;
}

/* A start that nothing followed takes the end just before it: the clocks of the two differ. */
static void let_go(struct traffic *traffic)
{
	struct held *from = &traffic->from, *early = &traffic->early;
	bool unanswered = from->is_set && !from->is_spent;

	if (unanswered && early->is_set)
		arrive(traffic, &early->point, attributes_of(early));
	else if (unanswered)
		deliver(traffic, &from->point, NULL, attributes_of(from));
	else if (early->is_set)
		deliver(traffic, NULL, &early->point, attributes_of(early));
	from->is_set = early->is_set = false;
}

static void hold(struct held *held, const struct weft_chrome_point *point,
		 struct weft_chrome_attributes attributes)
{
	held->is_set = true;
	held->is_spent = point->direction & WEFT_CHROME_IN;
	held->point = *point;
	held->attributes.len = 0;
	add_attributes(held, attributes);
}

static void take(struct traffic *traffic, const struct weft_sorted *record)
{
	const struct weft_chrome_point *point = (const void *)record->bytes;
	struct weft_chrome_attributes attributes = weft_chrome_attributes_of(record, sizeof *point);

	if (point->direction & WEFT_CHROME_IN && traffic->from.is_set) {
		arrive(traffic, point, attributes);
	} else if (point->direction & WEFT_CHROME_IN) {
		let_go(traffic);
		hold(&traffic->early, point, attributes);
	}
	if (point->direction & WEFT_CHROME_OUT) {
		if (traffic->from.is_set)
			let_go(traffic);
		hold(&traffic->from, point, attributes);
	}
}

static void pair_points(struct traffic *traffic)
{
	struct weft_sorter *points = traffic->reader->points;
	struct weft_sort_key flow = {0};
	int64_t count = 0;

	for (const struct weft_sorted *record; (record = weft_sorter_next(points));) {
		if (record->key.first != flow.first || record->key.second != flow.second)
			let_go(traffic);
		flow = record->key;
		traffic->is_own = flow.first == WEFT_CHROME_OWN_FAMILY;
		take(traffic, record);
		if (++count % PROGRESS_POINTS == 0)
			weft_progress("pairing flows", weft_sorter_share(points));
	}
	let_go(traffic);
}

static void write_collectives(struct weft_chrome_reader *reader)
{
	struct weft_stream stream =
		weft_stream_open(weft_builder_output(reader->builder), WEFT_COLLECTIVES, 0);

	for (const struct weft_sorted *record; (record = weft_sorter_next(reader->collectives));) {
		struct weft_collective *row = weft_stream_add(&stream, struct weft_collective);

		*row = *(const struct weft_collective *)record->bytes;
		verify_calls(reader, &row->calls);
	}
	weft_stream_close(&stream);
}

bool weft_chrome_write_traffic(struct weft_chrome_reader *reader, GError **error)
{
	struct weft_output *output = weft_builder_output(reader->builder);
	g_autofree struct traffic *traffic = g_new0(struct traffic, 1);

	traffic->reader = reader;
	traffic->by_time = weft_sorter_new();
	traffic->messages = weft_message_writer_open(output, 0);
	traffic->unmatched[0] = weft_stream_open(output, WEFT_UNMATCHED_SENDS, 0);
	traffic->unmatched[1] = weft_stream_open(output, WEFT_UNMATCHED_RECEIVES, 0);
	traffic->attributes = weft_stream_open(output, WEFT_LINK_ATTRIBUTES, 0);
	pair_points(traffic);
	g_free(traffic->from.attributes.str);
	g_free(traffic->early.attributes.str);
	for (const struct weft_sorted *record; (record = weft_sorter_next(traffic->by_time));)
		write_message(traffic, (enum weft_table)record->key.second,
			      *(const struct weft_message *)record->bytes,
			      weft_chrome_attributes_of(record, sizeof(struct weft_message)));
	weft_message_writer_close(&traffic->messages);
	weft_stream_close(&traffic->unmatched[0]);
	weft_stream_close(&traffic->unmatched[1]);
	weft_stream_close(&traffic->attributes);
	write_collectives(reader);
	return weft_sorter_close(traffic->by_time, error);
}
