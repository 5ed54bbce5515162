/* Ties MPI records to their calls. A send counts from the start of its call and a receive until the
 * end of its own, as in Weft's traces, so records wait here until their call has ended. */
#include "formats/otf2/reader/stream.h"

#define ARRIVE weft_otf2_arrive(data, time, list)
#define SUBMIT(...) submit(ARRIVE, &(struct weft_otf2_transfer){__VA_ARGS__})

enum {
	MOST_WAITING = 1 << 19
};

static struct weft_otf2_transfer *waiting_at(const struct weft_otf2_stream *stream, uint32_t index)
{
	return &g_array_index(stream->waiting, struct weft_otf2_transfer, index);
}

static void pass_on(struct weft_otf2_stream *stream)
{
	for (guint i = 0; i < stream->waiting->len; i++)
		weft_otf2_process_take(stream->process, waiting_at(stream, i));
	stream->waiting->len = 0;
}

void weft_otf2_end_call(struct weft_otf2_stream *stream, struct weft_otf2_frame *frame)
{
	for (uint32_t i = frame->last_waiting; i > 0; i = waiting_at(stream, i - 1)->before)
		waiting_at(stream, i - 1)->end = stream->now;
	if (--stream->waiting_frames == 0)
		pass_on(stream);
}

static void wait_for_call(struct weft_otf2_stream *stream, struct weft_otf2_transfer *transfer,
			  struct weft_otf2_frame *call)
{
	if (!stream->waiting)
		stream->waiting = g_array_new(FALSE, FALSE, sizeof *transfer);
	if (call) {
		stream->waiting_frames += !call->last_waiting;
		transfer->before = call->last_waiting;
		call->last_waiting = stream->waiting->len + 1;
	}
	if (g_array_append_vals(stream->waiting, transfer, 1)->len < MOST_WAITING)
		return;
	/* Some call is never left. These keep the times of their records. */
	for (uint32_t i = 0; stream->frames && i < stream->depth; i++)
		stream->frames[i].last_waiting = 0;
	stream->waiting_frames = 0;
	pass_on(stream);
}

static bool is_valid(const struct weft_otf2_trace *trace, const struct weft_calls *calls)
{
	return MIN(calls->post_span, calls->done_span) >= WEFT_NO_SPAN &&
	       (calls->post_location < trace->location_count ||
		(calls->post_location == WEFT_NONE && calls->post_span == WEFT_NO_SPAN)) &&
	       (calls->done_location < trace->location_count ||
		(calls->done_location == WEFT_NONE && calls->done_span == WEFT_NO_SPAN));
}

static bool is_within_reach(int64_t time)
{
	return time >= -WEFT_FURTHEST_TIME && time <= WEFT_FURTHEST_TIME;
}

/* Beyond any real message, and small enough for sums. */
static int64_t size_of(uint64_t bytes)
{
	return bytes < UINT64_C(1) << 48 ? (int64_t)bytes : 0;
}

bool weft_otf2_take_described(struct weft_otf2_stream *stream)
{
	struct weft_otf2_trace *trace = stream->trace;
	int64_t table = weft_otf2_mark(stream, WEFT_OTF2_MESSAGE, -1);
	struct weft_message message = {.link = WEFT_NONE};

	if (table < WEFT_MESSAGES || table > WEFT_UNMATCHED_RECEIVES)
		return table == 0;
	for (enum weft_otf2_mark mark = WEFT_OTF2_FIRST_FIELD; mark < WEFT_OTF2_MARKS; mark++)
		weft_otf2_field_set(&message, mark, weft_otf2_mark(stream, mark, -1));
	if (!is_valid(trace, &message.send) || !is_valid(trace, &message.receive) ||
	    !is_within_reach(message.send_time) || !is_within_reach(message.receive_time)) {
		stream->flaws[WEFT_OTF2_UNDEFINED]++;
		return true;
	}

	const struct weft_otf2_communicator *communicator =
		weft_otf2_find(trace, WEFT_OTF2_COMMUNICATORS, message.communicator);

	message.bytes = size_of(message.bytes);
	message.communicator = communicator ? communicator->index : WEFT_NONE;
	if (message.region != WEFT_NONE)
		message.region = weft_otf2_region_of(stream, message.region)->region;
	if (stream->attributes->len > 0) {
		message.link = trace->links++;
		weft_otf2_move_attributes(stream, &stream->link_attributes, message.link);
	}
	if (table == WEFT_MESSAGES)
		weft_message_write(&stream->messages, &message);
	else
		*weft_stream_add(&stream->unmatched[table == WEFT_UNMATCHED_RECEIVES],
				 struct weft_message) = message;
	return true;
}

/* Weft's own records have the very times that it means, whatever they lie in. */
static OTF2_CallbackCode submit(struct weft_otf2_stream *stream,
				struct weft_otf2_transfer *transfer)
{
	struct weft_otf2_frame *frame = weft_otf2_top(stream);
	bool is_exact = stream->trace->is_wefts;

	if (!stream->process || (stream->marked && weft_otf2_take_described(stream)))
		return weft_otf2_done(stream);
	if (frame && !(stream->source->has_first_track && (is_exact || frame->region->is_mpi)))
		frame = NULL;
	transfer->source = stream->source;
	transfer->time = transfer->start = transfer->end = stream->now;
	transfer->span = frame ? frame->span : WEFT_NO_SPAN;
	transfer->call = frame ? frame->region->region : WEFT_NONE;
	if (transfer->kind == WEFT_OTF2_COLLECTIVE && stream->in_collective) {
		transfer->start = stream->collective_start;
		stream->in_collective = false;
	}
	if (frame && !is_exact) {
		transfer->start = frame->start;
		wait_for_call(stream, transfer, frame);
	} else if (stream->waiting_frames > 0) {
		wait_for_call(stream, transfer, NULL);
	} else {
		weft_otf2_process_take(stream->process, transfer);
	}
	return weft_otf2_done(stream);
}

void weft_otf2_submit_pause(struct weft_otf2_stream *stream)
{
	submit(stream, &(struct weft_otf2_transfer){.kind = WEFT_OTF2_PAUSE});
}

#define ENVELOPE uint32_t peer, uint32_t communicator, uint32_t tag, uint64_t bytes
#define ADDRESSED .peer = peer, .communicator = communicator, .tag = tag, .bytes = size_of(bytes)

WEFT_OTF2_RECORD(on_send, ENVELOPE)
{
	return SUBMIT(.kind = WEFT_OTF2_SEND, ADDRESSED);
}

WEFT_OTF2_RECORD(on_receive, ENVELOPE)
{
	return SUBMIT(.kind = WEFT_OTF2_RECEIVE, ADDRESSED);
}

WEFT_OTF2_RECORD(on_post_send, ENVELOPE, uint64_t request)
{
	return SUBMIT(.kind = WEFT_OTF2_POST_SEND, ADDRESSED, .request = request);
}

WEFT_OTF2_RECORD(on_receive_done, ENVELOPE, uint64_t request)
{
	return SUBMIT(.kind = WEFT_OTF2_RECEIVE_DONE, ADDRESSED, .request = request);
}

#define ON_REQUEST(callback, its_kind)                                                             \
	WEFT_OTF2_RECORD(callback, uint64_t request)                                               \
	{                                                                                          \
		return SUBMIT(.kind = (its_kind), .request = request);                             \
	}

ON_REQUEST(on_send_done, WEFT_OTF2_SEND_DONE)
ON_REQUEST(on_post_receive, WEFT_OTF2_POST_RECEIVE)
ON_REQUEST(on_post_collective, WEFT_OTF2_POST_COLLECTIVE)
ON_REQUEST(on_cancelled, WEFT_OTF2_CANCELLED)

WEFT_OTF2_RECORD(on_collective_begin)
{
	struct weft_otf2_stream *stream = ARRIVE;

	stream->flaws[WEFT_OTF2_OPEN_COLLECTIVE] += stream->in_collective;
	stream->in_collective = true;
	stream->collective_start = stream->now;
	return weft_otf2_done(stream);
}

static OTF2_CallbackCode submit_collective(struct weft_otf2_stream *stream, OTF2_CollectiveOp op,
					   struct weft_otf2_transfer transfer)
{
	bool moves_data = op < WEFT_OTF2_OPERATIONS;
	uint64_t pattern = weft_otf2_mark(stream, WEFT_OTF2_PATTERN,
					  moves_data ? stream->trace->patterns[op] : WEFT_PATTERNS);
	int64_t region = weft_otf2_mark(stream, WEFT_OTF2_OPERATION, -1);

	transfer.pattern = moves_data ? MIN(pattern, WEFT_PATTERNS) : WEFT_PATTERNS;
	transfer.operation = moves_data ? weft_otf2_operations[op] : NULL;
	transfer.region = region < 0 ? WEFT_NONE : weft_otf2_region_of(stream, region)->region;
	transfer.has_instance |= stream->marked & 1U << WEFT_OTF2_INSTANCE;
	transfer.instance = MAX(weft_otf2_mark(stream, WEFT_OTF2_INSTANCE, -1), -1);
	transfer.flags = weft_otf2_mark(stream, WEFT_OTF2_FLAGS, 0);
	return submit(stream, &transfer);
}

#define OUTCOME                                                                                    \
	OTF2_CollectiveOp op, uint32_t communicator, uint32_t root, uint64_t sent, uint64_t received
#define MOVED                                                                                      \
	.communicator = communicator, .peer = root, .bytes = size_of(sent),                        \
	.bytes_received = size_of(received)

WEFT_OTF2_RECORD(on_collective_end, OUTCOME)
{
	struct weft_otf2_stream *stream = ARRIVE;
	const struct weft_otf2_frame *frame = weft_otf2_top(stream);
	struct weft_otf2_transfer transfer = {.kind = WEFT_OTF2_COLLECTIVE, MOVED};

	/* EZTrace ends a nonblocking one in the call that waits, and names no request. So its turn
	 * is unknown, and it takes no number. */
	if (frame && frame->region->only_completes && !stream->trace->is_wefts) {
		transfer.kind = WEFT_OTF2_COLLECTIVE_DONE;
		transfer.request = OTF2_UNDEFINED_UINT64;
		transfer.has_instance = true;
		stream->in_collective = false;
	}
	return submit_collective(stream, op, transfer);
}

WEFT_OTF2_RECORD(on_collective_done, OUTCOME, uint64_t request)
{
	return submit_collective(ARRIVE, op,
				 (struct weft_otf2_transfer){.kind = WEFT_OTF2_COLLECTIVE_DONE,
							     MOVED,
							     .request = request});
}

void weft_otf2_want_mpi(OTF2_EvtReaderCallbacks *all)
{
	WEFT_OTF2_ON(MpiSend, on_send);
	WEFT_OTF2_ON(MpiRecv, on_receive);
	WEFT_OTF2_ON(MpiIsend, on_post_send);
	WEFT_OTF2_ON(MpiIsendComplete, on_send_done);
	WEFT_OTF2_ON(MpiIrecvRequest, on_post_receive);
	WEFT_OTF2_ON(MpiIrecv, on_receive_done);
	WEFT_OTF2_ON(MpiRequestCancelled, on_cancelled);
	WEFT_OTF2_ON(MpiCollectiveBegin, on_collective_begin);
	WEFT_OTF2_ON(MpiCollectiveEnd, on_collective_end);
	WEFT_OTF2_ON(NonBlockingCollectiveRequest, on_post_collective);
	WEFT_OTF2_ON(NonBlockingCollectiveComplete, on_collective_done);
}
