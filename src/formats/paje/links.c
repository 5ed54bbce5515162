/* Pairs the halves of links by their keys, and ties them to the states at their ends. */
#include "formats/paje/reader.h"

#include "archive/heap.h"
#include "archive/order.h"

enum side {
	SEND,
	RECEIVE,
};

struct paje_tie {
	struct paje_tie *next;
	struct transfer *transfer;
};

struct identity {
	const struct paje_type *type;
	const struct paje_container *holder;
	const char *key;
};

/* A row that is written once it waits for nothing: for no half, no tie and no span. */
struct transfer {
	struct identity identity;
	/* A key may be used again while it is in flight. The first half is then paired first. */
	struct transfer *next, *last;
	uint32_t waits;
	bool is_collective, has[2], has_bytes, has_tag;
	struct paje_tie ties[2];
	union {
		struct weft_message message;
		struct weft_collective collective;
	};
	char key[];
};

static guint hash_identity(const void *key)
{
	const struct identity *identity = key;

	return g_str_hash(identity->key) + (guint)((uintptr_t)identity->holder >> 4) * 31 +
	       (guint)((uintptr_t)identity->type >> 4);
}

static gboolean same_identity(const void *first, const void *second)
{
	const struct identity *a = first, *b = second;

	return a->type == b->type && a->holder == b->holder && strcmp(a->key, b->key) == 0;
}

void weft_paje_open_links(struct paje_reader *reader)
{
	struct weft_output *output = weft_builder_output(reader->builder);

	reader->links = g_hash_table_new(hash_identity, same_identity);
	reader->messages = weft_message_writer_open(output, 0);
	reader->unmatched[SEND] = weft_stream_open(output, WEFT_UNMATCHED_SENDS, 0);
	reader->unmatched[RECEIVE] = weft_stream_open(output, WEFT_UNMATCHED_RECEIVES, 0);
	reader->collectives = weft_stream_open(output, WEFT_COLLECTIVES, 0);
	reader->link_attributes = weft_stream_open(output, WEFT_LINK_ATTRIBUTES, 0);
}

static void write_message(struct paje_reader *reader, const struct weft_message *message)
{
	if (__builtin_add_overflow(reader->message_bytes, message->bytes, &reader->message_bytes))
		weft_paje_fail(reader, "the sizes of the links add up to more than 2^63 bytes");
	if (reader->error)
		return;
	reader->oddities[PAJE_BACKWARD_LINKS] += message->receive_time < message->send_time;
	weft_message_write(&reader->messages, message);
}

static void end_wait(struct paje_reader *reader, struct transfer *transfer)
{
	if (--transfer->waits > 0)
		return;
	if (transfer->is_collective)
		*weft_stream_add(&reader->collectives, struct weft_collective) =
			transfer->collective;
	else if (transfer->has[SEND] && transfer->has[RECEIVE])
		write_message(reader, &transfer->message);
	else
		*weft_stream_add(&reader->unmatched[transfer->has[RECEIVE]], struct weft_message) =
			transfer->message;
	g_free(transfer);
}

static int64_t span_count(const struct paje_container *container)
{
	const struct paje_strand *track = container->first;

	return track ? track->writer.spans.number + track->writer.spans.used : 0;
}

/* At one instant, producers write a link before or after the push or pop that it belongs to. */
static struct paje_span span_at(const struct paje_container *container, enum side side,
				bool leaving, uint32_t entering)
{
	const struct paje_strand *track = container->first;

	if (!track)
		return (struct paje_span){WEFT_NO_SPAN, WEFT_NONE};

	const struct weft_track_writer *writer = &track->writer;
	const struct weft_long_span *open = writer->depth ? &writer->open[writer->depth - 1] : NULL;
	bool has_left = track->left.number != WEFT_NO_SPAN && writer->track.end == container->now;
	bool is_fresh = open && open->span.start == container->now;
	struct paje_span next = {entering == WEFT_NONE ? WEFT_NO_SPAN : span_count(container),
				 entering};

	if (side == SEND && !is_fresh && entering != WEFT_NONE)
		return next;
	if (has_left && (!open || (side == RECEIVE && (track->has_just_left || !leaving))))
		return track->left;
	return open ? (struct paje_span){open->number, open->span.place} : next;
}

void weft_paje_tie(struct paje_reader *reader, struct paje_container *container, bool leaving,
		   uint32_t entering)
{
	for (struct paje_tie *tie; (tie = container->ties);) {
		struct weft_message *message = &tie->transfer->message;
		enum side side = tie - tie->transfer->ties;
		struct paje_span span = span_at(container, side, leaving, entering);
		bool is_whole = span.number != WEFT_NO_SPAN &&
				!reader->halves_of_transfers->data[span.place];

		if (side == SEND) {
			message->send.post_span = span.number;
			message->send.done_span = is_whole ? span.number : WEFT_NO_SPAN;
		} else {
			message->receive.done_span = span.number;
			message->receive.post_span = is_whole ? span.number : WEFT_NO_SPAN;
		}
		container->ties = tie->next;
		end_wait(reader, tie->transfer);
	}
}

/* A file that is cut short may name spans that it no longer holds. */
static void await_span(struct paje_reader *reader, struct transfer *transfer, uint32_t location,
		       int64_t *span)
{
	if (location == WEFT_NONE) {
		*span = WEFT_NO_SPAN;
		return;
	}

	struct paje_container *container = g_ptr_array_index(reader->locations, location);

	if (*span < span_count(container))
		return;
	if (!container->awaited)
		container->awaited = weft_heap_new();
	transfer->waits++;
	weft_heap_push(container->awaited,
		       (struct weft_heap_entry){*span, (char *)span - (char *)transfer, transfer});
}

static void await_calls(struct paje_reader *reader, struct transfer *transfer,
			struct weft_calls *calls)
{
	await_span(reader, transfer, calls->post_location, &calls->post_span);
	await_span(reader, transfer, calls->done_location, &calls->done_span);
}

void weft_paje_release(struct paje_reader *reader, struct paje_container *container, bool finally)
{
	int64_t count = span_count(container);

	for (const struct weft_heap_entry *top;
	     container->awaited && (top = weft_heap_top(container->awaited)) &&
	     (finally || top->key < count);
	     weft_heap_pop(container->awaited)) {
		if (top->key >= count)
			*(int64_t *)((char *)top->item + top->tie) = WEFT_NO_SPAN;
		end_wait(reader, top->item);
	}
	if (finally)
		g_clear_pointer(&container->awaited, g_array_unref);
}

static struct transfer *link_new(struct identity identity, const struct paje_record *record)
{
	size_t size = strlen(identity.key) + 1;
	struct transfer *link = g_malloc(sizeof *link + size);
	uint32_t peer = record->half.is_alone ? record->half.peer : WEFT_NONE;
	struct weft_calls absent = {WEFT_NO_SPAN, WEFT_NO_SPAN, peer, peer};

	link->identity = identity;
	link->identity.key = memcpy(link->key, identity.key, size);
	link->next = NULL;
	link->last = link;
	link->waits = 1;
	link->is_collective = link->has[SEND] = link->has[RECEIVE] = false;
	link->has_bytes = link->has_tag = false;
	link->message = (struct weft_message){.send_time = record->time,
					      .receive_time = record->time,
					      .send = absent,
					      .receive = absent,
					      .communicator = WEFT_NONE,
					      .region = WEFT_NONE,
					      .link = WEFT_NONE};
	return link;
}

/* The link that this half belongs to. It waits once more than it must, for the caller to end. */
static struct transfer *find_link(struct paje_reader *reader, const struct paje_record *record,
				  enum side side)
{
	struct identity identity = {record->type, record->half.holder, reader->key};

	if (record->half.is_alone)
		return link_new(identity, record);

	struct transfer *first = g_hash_table_lookup(reader->links, &identity);

	if (first && !first->has[side]) {
		if (first->next) {
			first->next->last = first->last;
			g_hash_table_add(reader->links, first->next);
		} else {
			g_hash_table_remove(reader->links, first);
		}
		return first;
	}

	struct transfer *link = link_new(identity, record);

	link->waits++;
	if (first)
		first->last = first->last->next = link;
	else
		g_hash_table_add(reader->links, link);
	return link;
}

/* A field outranks what a name implies, and then the start outranks the end. */
static void describe(struct transfer *link, const struct paje_half *half, enum side side)
{
	struct weft_message *message = &link->message;
	bool leads = side == SEND || !link->has[SEND];

	if (half->has_bytes > link->has_bytes || (half->has_bytes == link->has_bytes && leads))
		message->bytes = half->bytes;
	if (half->has_tag > link->has_tag || (half->has_tag == link->has_tag && leads))
		message->tag = half->tag;
	link->has_bytes |= half->has_bytes;
	link->has_tag |= half->has_tag;
	if (leads) {
		message->region = half->region;
		message->communicator = half->communicator;
	}
}

void weft_paje_add_half(struct paje_reader *reader, const struct paje_record *record)
{
	enum side side = record->kind == PAJE_START_LINK ? SEND : RECEIVE;
	struct paje_container *container = record->container;
	struct transfer *link = find_link(reader, record, side);
	struct weft_message *message = &link->message;
	struct weft_calls *calls = side == SEND ? &message->send : &message->receive;

	describe(link, &record->half, side);
	link->has[side] = true;
	*(side == SEND ? &message->send_time : &message->receive_time) = record->time;
	if (record->attribute_count) {
		if (message->link == WEFT_NONE)
			message->link = reader->attributed_links++;
		weft_paje_add_attributes(reader, record, &reader->link_attributes, message->link);
	}
	if (reader->producer == PAJE_WEFT) {
		*calls = record->half.calls;
		await_calls(reader, link, calls);
		end_wait(reader, link);
		return;
	}
	calls->post_location = calls->done_location = container->location;
	link->ties[side] = (struct paje_tie){container->ties, link};
	container->ties = &link->ties[side];
}

void weft_paje_add_collective(struct paje_reader *reader, const struct paje_record *record)
{
	struct transfer *transfer = g_new(struct transfer, 1);

	transfer->waits = 1;
	transfer->is_collective = true;
	transfer->collective = record->collective;
	await_calls(reader, transfer, &transfer->collective.calls);
	end_wait(reader, transfer);
}

static int compare_links(const void *first, const void *second)
{
	const struct transfer *a = *(struct transfer *const *)first;
	const struct transfer *b = *(struct transfer *const *)second;

	return weft_then(WEFT_ORDER(a->message.send_time, b->message.send_time),
			 strcmp(a->key, b->key));
}

void weft_paje_close_links(struct paje_reader *reader)
{
	g_autoptr(GPtrArray) halves = g_ptr_array_new();
	GHashTableIter each;

	g_hash_table_iter_init(&each, reader->links);
	for (void *first; g_hash_table_iter_next(&each, &first, NULL);)
		for (struct transfer *link = first; link; link = link->next)
			g_ptr_array_add(halves, link);
	g_hash_table_unref(reader->links);
	/* Blocks that overlap in time must all be held by whoever reads them. */
	g_ptr_array_sort(halves, compare_links);
	for (guint i = 0; i < halves->len; i++) {
		struct transfer *link = g_ptr_array_index(halves, i);
		const struct paje_container *container = g_ptr_array_index(
			reader->locations, link->has[SEND] ? link->message.send.post_location
							   : link->message.receive.done_location);

		reader->oddities[container->is_destroyed ? PAJE_HALF_LINKS : PAJE_OPEN_LINKS]++;
		end_wait(reader, link);
	}
	weft_message_writer_close(&reader->messages);
	weft_stream_close(&reader->unmatched[SEND]);
	weft_stream_close(&reader->unmatched[RECEIVE]);
	weft_stream_close(&reader->collectives);
	weft_stream_close(&reader->link_attributes);
}
