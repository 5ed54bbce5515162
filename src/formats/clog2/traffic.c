/* Messages and collectives, and the calls that they lie in. */
#include "formats/clog2/extras.h"
#include "formats/clog2/reading.h"

static struct weft_clog2_frame *top_frame(const struct weft_clog2_strand *strand)
{
	guint depth = strand->frames->len;

	return depth ? &g_array_index(strand->frames, struct weft_clog2_frame, depth - 1) : NULL;
}

static struct weft_post *post_of(struct weft_clog2_reader *reader,
				 struct weft_clog2_process *process)
{
	if (G_UNLIKELY(!process->post)) {
		process->post = g_new(struct weft_post, 1);
		*process->post = weft_post_open(weft_builder_spool(reader->import->builder));
	}
	return process->post;
}

static int64_t bytes_of(struct weft_clog2_reader *reader, int32_t bytes)
{
	reader->oddities[WEFT_CLOG2_OVERFLOWED] += bytes < 0;
	return MAX(bytes, 0);
}

static struct weft_channel channel_of(const struct weft_clog2_reader *reader,
				      const struct weft_clog2_seat *seat,
				      const struct weft_clog2_route *route,
				      const struct weft_clog2_record *record)
{
	const struct weft_clog2_bridge *bridge = route->bridge;
	bool receive = record->message.event == WEFT_CLOG2_RECEIVE;
	uint32_t own = WEFT_ADDRESS(bridge && bridge->sides[1] == route->own, seat->rank);
	uint32_t peer =
		WEFT_ADDRESS(bridge && bridge->sides[1] == route->peer, record->message.rank);

	return (struct weft_channel){.communicator = bridge ? bridge->communicator
							    : route->own->communicator,
				     .sender = receive ? peer : own,
				     .receiver = receive ? own : peer,
				     .tag = record->message.tag,
				     .lane = reader->numbered ? (uint32_t)record->message.pad : 0};
}

void weft_clog2_take_message(struct weft_clog2_reader *reader, const struct weft_clog2_seat *seat,
			     const struct weft_clog2_record *record)
{
	const struct weft_clog2_thread *thread = seat->thread;
	struct weft_clog2_strand *strand = thread->strand;
	bool receive = record->message.event == WEFT_CLOG2_RECEIVE;
	struct weft_clog2_route route;

	if ((!receive && record->message.event != WEFT_CLOG2_SEND) ||
	    !weft_clog2_route(reader->roster, seat, record, &route)) {
		reader->oddities[WEFT_CLOG2_PEERLESS]++;
		return;
	}

	const struct weft_clog2_frame *top = top_frame(strand);
	const struct weft_clog2_frame *call =
		top && top->call != WEFT_NONE
			? &g_array_index(strand->frames, struct weft_clog2_frame, top->call)
			: NULL;
	bool wrapped = call && call->state->is_wrapper;
	struct weft_post *post = post_of(reader, thread->process);
	weft_ticket ticket;
	struct weft_end *end = weft_post_add(post, &ticket);

	/* MPE logs a send a little after its call began, and a receive a little before it ends. */
	end->time = wrapped && !receive ? call->start : strand->now;
	end->bytes = bytes_of(reader, record->message.bytes);
	end->channel = channel_of(reader, seat, &route, record);
	end->calls =
		(struct weft_calls){WEFT_NO_SPAN, WEFT_NO_SPAN, thread->location, thread->location};
	if (call && (!receive || call->state->is_blocking))
		end->calls.post_span = call->span;
	if (call && (receive || call->state->is_blocking))
		end->calls.done_span = call->span;
	/* A program that logs its own receive often gives the size of its buffer. */
	if (receive)
		end->flags |= WEFT_END_RECEIVE | (wrapped ? 0 : WEFT_END_UNSIZED);
	if (!reader->numbered && g_hash_table_size(thread->process->threads) > 1)
		end->flags |= WEFT_END_THREADED;
	if (receive && wrapped)
		g_array_append_vals(strand->awaited,
				    &(struct weft_clog2_awaited){ticket, call->span}, 1);
	else
		weft_post_settle(post, ticket);
}

static struct weft_collective *new_collective(const struct weft_clog2_seat *seat,
					      const struct weft_clog2_frame *frame)
{
	const struct weft_clog2_thread *thread = seat->thread;
	struct weft_collective *collective = g_new(struct weft_collective, 1);

	*collective = (struct weft_collective){
		.start = thread->strand->now,
		.end = thread->strand->now,
		.instance = -1,
		.calls = {frame->span, WEFT_NO_SPAN, thread->location, thread->location},
		.region = frame->state->region,
		.communicator = seat->group->communicator,
		.root = WEFT_NONE,
		.pattern = frame->state->pattern};
	return collective;
}

static void write_collective(struct weft_clog2_reader *reader, const struct weft_collective *row)
{
	*weft_stream_add(&reader->collectives, struct weft_collective) = *row;
}

void weft_clog2_begin_collective(struct weft_clog2_reader *reader,
				 const struct weft_clog2_seat *seat, struct weft_clog2_frame *frame)
{
	struct weft_collective *collective = frame->collective = new_collective(seat, frame);

	/* A merged log names an intercommunicator by its local group, as it does that group. */
	if (seat->group->remote ||
	    (reader->scan.finalised && seat->member->bridged_at < reader->scan.offset))
		collective->communicator = WEFT_NONE;
	if (collective->communicator == WEFT_NONE || seat->group->disagrees)
		reader->oddities[WEFT_CLOG2_UNGROUPED]++;
	else
		collective->instance = seat->member->collectives++;
}

static void begin_numbered(struct weft_clog2_reader *reader, const struct weft_clog2_seat *seat,
			   const struct weft_clog2_record *record, uint32_t flags)
{
	struct weft_collective *collective = new_collective(seat, top_frame(seat->thread->strand));

	collective->pattern = (flags & WEFT_CLOG2_PATTERN_MASK) % WEFT_PATTERNS;
	collective->root = (uint32_t)MAX(record->collective.root, -1);
	collective->root_side = !!(flags & WEFT_CLOG2_ROOT_ON_SECOND_SIDE);
	collective->bytes_sent = bytes_of(reader, record->collective.bytes);
	if (flags & WEFT_CLOG2_NO_COMMUNICATOR)
		collective->communicator = WEFT_NONE;
	else if (seat->group->last_bridge)
		collective->communicator = seat->group->last_bridge->communicator;
	g_hash_table_insert(reader->open_collectives, GINT_TO_POINTER(record->collective.pad),
			    collective);
}

static bool end_numbered(struct weft_clog2_reader *reader, const struct weft_clog2_thread *thread,
			 const struct weft_clog2_record *record)
{
	void *number = GINT_TO_POINTER(record->collective.pad);
	struct weft_collective *collective = g_hash_table_lookup(reader->open_collectives, number);

	if (!collective)
		return false;
	collective->end = MAX(collective->start, thread->strand->now);
	collective->instance = MAX(record->collective.root, -1);
	collective->bytes_received = bytes_of(reader, record->collective.bytes);
	collective->calls.done_span = top_frame(thread->strand)->span;
	collective->calls.done_location = thread->location;
	write_collective(reader, collective);
	return g_hash_table_remove(reader->open_collectives, number);
}

void weft_clog2_take_collective(struct weft_clog2_reader *reader,
				const struct weft_clog2_seat *seat,
				const struct weft_clog2_record *record)
{
	const struct weft_clog2_frame *frame = top_frame(seat->thread->strand);
	int32_t event = record->collective.event;
	bool numbered = frame && reader->numbered;

	if (frame && frame->collective) {
		frame->collective->root = (uint32_t)MAX(record->collective.root, -1);
		frame->collective->bytes_sent = bytes_of(reader, record->collective.bytes);
	} else if (numbered && event >= WEFT_CLOG2_COLLECTIVE_BEGINS &&
		   event < WEFT_CLOG2_COLLECTIVE_ENDS) {
		begin_numbered(reader, seat, record, event - WEFT_CLOG2_COLLECTIVE_BEGINS);
	} else if (!numbered || !end_numbered(reader, seat->thread, record)) {
		reader->oddities[WEFT_CLOG2_STRAY]++;
	}
}

void weft_clog2_end_frame(struct weft_clog2_reader *reader, const struct weft_clog2_thread *thread,
			  struct weft_clog2_frame *frame, bool returned)
{
	const struct weft_clog2_strand *strand = thread->strand;

	for (GArray *awaited = strand->awaited; awaited->len > 0; awaited->len--) {
		const struct weft_clog2_awaited *last =
			&g_array_index(awaited, struct weft_clog2_awaited, awaited->len - 1);

		if (last->span != frame->span)
			break;
		weft_post_find(thread->process->post, last->ticket)->time = strand->now;
		weft_post_settle(thread->process->post, last->ticket);
	}
	if (!frame->collective)
		return;
	if (returned) {
		frame->collective->end = strand->now;
		frame->collective->calls.done_span = frame->span;
	}
	write_collective(reader, frame->collective);
	g_free(frame->collective);
}

static void write_unended(G_GNUC_UNUSED void *number, void *collective, void *reader)
{
	write_collective(reader, collective);
}

void weft_clog2_end_traffic(struct weft_clog2_reader *reader)
{
	g_hash_table_foreach(reader->open_collectives, write_unended, reader);
	g_hash_table_unref(reader->open_collectives);
	weft_stream_close(&reader->collectives);
	for (guint i = 0; i < reader->roster->processes->len; i++) {
		struct weft_clog2_process *process = reader->roster->processes->pdata[i];

		if (process->post)
			weft_post_close(process->post);
		g_clear_pointer(&process->post, g_free);
	}
}
