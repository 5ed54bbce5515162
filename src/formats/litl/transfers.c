/* The two ends of a message share a number, and a sorter brings them together. */
#include "formats/litl/decoding.h"

#include "archive/message_writer.h"

/* So that sums of them cannot overflow. */
#define MOST_BYTES (INT64_C(1) << 50)

enum kind {
	SEND,
	RECEIVE,
	COLLECTIVE,
};

/* The locations of others are still ids. */
struct transfer {
	const struct weft_litl_source *source;
	union {
		struct weft_message message;
		struct weft_collective collective;
	};
};

static struct transfer *hold(struct weft_litl_decoder *decoder, int64_t number, enum kind kind)
{
	/* Collectives stay in their order, after the messages. */
	struct weft_sort_key key = {kind == COLLECTIVE ? INT64_MAX : decoder->source->number,
				    number, kind};
	struct transfer *transfer = weft_sorter_add(decoder->transfers, key, sizeof *transfer);

	transfer->source = decoder->source;
	return transfer;
}

static bool sizes_fit(struct weft_litl_decoder *decoder, uint64_t first, uint64_t second)
{
	return MAX(first, second) <= MOST_BYTES ||
	       weft_litl_damaged(decoder, "a transfer is larger than 1 PiB");
}

void weft_litl_take_message(struct weft_litl_decoder *decoder, bool receive)
{
	const uint64_t *words = decoder->words;
	struct weft_calls peer = {WEFT_NO_SPAN, WEFT_NO_SPAN, words[1], words[1]};
	struct weft_calls posting = {(int64_t)words[6], (int64_t)words[7], decoder->location,
				     words[8]};
	struct weft_calls completing = {(int64_t)words[7], (int64_t)words[6], words[8],
					decoder->location};
	bool has_attributes = !receive && words[9];

	if (!sizes_fit(decoder, words[2], 0))
		return;
	decoder->attributes = has_attributes ? &decoder->link_attributes : NULL;
	decoder->subject = decoder->links;
	hold(decoder, (int64_t)words[0], receive ? RECEIVE : SEND)->message = (struct weft_message){
		.send_time = decoder->time,
		.receive_time = decoder->time,
		.bytes = (int64_t)words[2],
		.send = receive ? peer : posting,
		.receive = receive ? completing : peer,
		.communicator = weft_litl_find(decoder->source, WEFT_COMMUNICATORS, words[4]),
		.tag = (int32_t)words[3],
		.region = weft_litl_find(decoder->source, WEFT_REGIONS, words[5]),
		.link = has_attributes ? decoder->links++ : WEFT_NONE};
}

void weft_litl_take_collective(struct weft_litl_decoder *decoder)
{
	const uint64_t *words = decoder->words;
	struct weft_collective row = {
		.start = decoder->time,
		.instance = MAX((int64_t)words[1], -1),
		.bytes_sent = (int64_t)words[2],
		.bytes_received = (int64_t)words[3],
		.calls = {(int64_t)words[6], (int64_t)words[7], decoder->location, words[8]},
		.communicator = weft_litl_find(decoder->source, WEFT_COMMUNICATORS, words[4]),
		.root = words[9] >> 32,
		.root_side = words[9] >> 8 & 1,
		.pattern = (words[9] & 0xff) % WEFT_PATTERNS};

	if (!sizes_fit(decoder, words[2], words[3]) ||
	    !weft_litl_time(decoder, words[0], &row.end) ||
	    !weft_litl_need(decoder, WEFT_REGIONS, words[5], &row.region))
		return;
	row.end = MAX(row.end, row.start);
	hold(decoder, 0, COLLECTIVE)->collective = row;
}

/* A file that was cut or split may name calls that it does not hold. */
static void check_span(const struct weft_litl_decoder *decoder, uint32_t location, int64_t *span)
{
	if (*span < 0 || location == WEFT_NONE ||
	    *span >= weft_litl_facts(decoder, location)->first_track_spans)
		*span = WEFT_NO_SPAN;
}

/* `posted_here` says which of the two locations is an index already. */
static void resolve(const struct weft_litl_decoder *decoder, const struct weft_litl_source *source,
		    struct weft_calls *calls, bool posted_here)
{
	uint32_t own = posted_here ? calls->post_location : calls->done_location;
	uint32_t *other = posted_here ? &calls->done_location : &calls->post_location;

	*other = weft_litl_find(source, WEFT_LOCATIONS, *other);
	check_span(decoder, calls->post_location, &calls->post_span);
	check_span(decoder, calls->done_location, &calls->done_span);
	if (*other == WEFT_NONE)
		*other = own;
}

static struct weft_message resolve_end(const struct weft_litl_decoder *decoder,
				       const struct weft_sorted *record)
{
	const struct transfer *transfer = (const void *)record->bytes;
	struct weft_message message = transfer->message;
	bool sends = record->key.third == SEND;
	struct weft_calls *peer = sends ? &message.receive : &message.send;

	resolve(decoder, transfer->source, sends ? &message.send : &message.receive, sends);
	peer->post_location = peer->done_location =
		weft_litl_find(transfer->source, WEFT_LOCATIONS, peer->post_location);
	return message;
}

void weft_litl_write_transfers(struct weft_litl_decoder *decoder)
{
	struct weft_output *output = weft_builder_output(decoder->builder);
	struct weft_message_writer messages = weft_message_writer_open(output, 0);
	struct weft_stream others[] = {
		[SEND] = weft_stream_open(output, WEFT_UNMATCHED_SENDS, 0),
		[RECEIVE] = weft_stream_open(output, WEFT_UNMATCHED_RECEIVES, 0),
		[COLLECTIVE] = weft_stream_open(output, WEFT_COLLECTIVES, 0)};

	for (const struct weft_sorted *record = weft_sorter_next(decoder->transfers); record;) {
		const struct transfer *transfer = (const void *)record->bytes;
		struct weft_sort_key key = record->key;

		if (key.third == COLLECTIVE) {
			struct weft_collective *row =
				weft_stream_add(&others[COLLECTIVE], struct weft_collective);

			*row = transfer->collective;
			resolve(decoder, transfer->source, &row->calls, true);
			record = weft_sorter_next(decoder->transfers);
			continue;
		}

		struct weft_message message = resolve_end(decoder, record);

		record = weft_sorter_next(decoder->transfers);
		if (key.third != SEND || !record || record->key.first != key.first ||
		    record->key.second != key.second || record->key.third != RECEIVE) {
			*weft_stream_add(&others[key.third], struct weft_message) = message;
			continue;
		}

		struct weft_message received = resolve_end(decoder, record);

		message.receive_time = received.receive_time;
		message.receive = received.receive;
		weft_message_write(&messages, &message);
		record = weft_sorter_next(decoder->transfers);
	}
	weft_message_writer_close(&messages);
	for (size_t i = 0; i < G_N_ELEMENTS(others); i++)
		weft_stream_close(&others[i]);
}
