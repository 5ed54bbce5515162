#include "formats/otf2/reader/process.h"

#include "archive/post.h"
#include "formats/otf2/reader/balance.h"
#include "formats/otf2/reader/collectives.h"

#include <string.h>

struct request {
	uint64_t id;
	enum weft_otf2_transfer_kind kind;
	struct weft_otf2_posting posting; /* a send's turn is its ticket, or 0 */
};

struct weft_otf2_process {
	struct weft_otf2_trace *trace;
	struct weft_otf2_memberships memberships;
	struct weft_post post;
	struct weft_otf2_turns receives;
	struct weft_otf2_collectives collectives;
	GHashTable *requests;
	uint32_t threading, doubt; /* flags for ends */
	bool misses_completions;   /* so a receive that is left open has probably taken a message */
	uint32_t pauses;
	uint64_t balance;

	struct weft_sorter *sorter; /* NULL for a single thread */
	struct weft_sort_key last_key;
};

/* Ids are a location's own, but a request may be completed by another thread: WEFT_NONE asks for
 * that of any. */
static gboolean same_request(const void *first, const void *second)
{
	const struct request *a = first, *b = second;

	return a->id == b->id &&
	       (a->posting.location == b->posting.location || a->posting.location == WEFT_NONE ||
		b->posting.location == WEFT_NONE);
}

static void post_receive(void *context, const union weft_otf2_turn *turn)
{
	struct weft_otf2_process *process = context;
	weft_ticket ticket;

	if (turn->end.flags & WEFT_END_INCOMPLETE && process->misses_completions)
		process->doubt = WEFT_END_UNCERTAIN;

	struct weft_end *end = weft_post_add(&process->post, &ticket);

	*end = turn->end;
	end->flags |= WEFT_END_PENDING | process->doubt;
	weft_post_settle(&process->post, ticket);
}

struct weft_otf2_process *weft_otf2_process_new(struct weft_otf2_trace *trace, bool has_threads)
{
	struct weft_otf2_process *process = g_new(struct weft_otf2_process, 1);

	*process = (struct weft_otf2_process){
		.trace = trace,
		.memberships = {.trace = trace},
		.post = weft_post_open(weft_builder_spool(trace->builder)),
		.receives = {.sink = post_receive, .context = process},
		.requests = g_hash_table_new(weft_otf2_hash_id, same_request),
		.threading = has_threads && !trace->is_wefts ? WEFT_END_THREADED : 0,
		.misses_completions = trace->is_eztraces,
		.sorter = has_threads ? weft_sorter_new() : NULL,
		.last_key = {.third = -1}};
	weft_otf2_collectives_init(&process->collectives, &process->memberships);
	return process;
}

static uint32_t doubt_after(const struct weft_otf2_process *process, uint32_t pauses)
{
	return pauses > 0 && process->trace->doubts_pauses ? WEFT_END_UNCERTAIN : 0;
}

/* Returns false for MPI_PROC_NULL, which EZTrace writes down as it is. */
static bool address(struct weft_otf2_process *process, const struct weft_otf2_transfer *transfer,
		    struct weft_end *end)
{
	const struct weft_otf2_membership *membership = weft_otf2_membership_of(
		&process->memberships, transfer->source, transfer->communicator);
	uint32_t peer = weft_otf2_peer_of(&process->memberships, membership, transfer->peer);
	uint32_t own = WEFT_ADDRESS(membership->side, membership->rank);
	uint32_t other = WEFT_ADDRESS(membership->peer_side, MIN(peer, INT32_MAX - 1));
	bool receives = end->flags & WEFT_END_RECEIVE;

	end->bytes = transfer->bytes;
	end->channel = (struct weft_channel){.communicator = membership->index,
					     .sender = receives ? other : own,
					     .receiver = receives ? own : other,
					     .tag = (int32_t)transfer->tag};
	end->flags |= process->threading | (peer == WEFT_NONE ? WEFT_END_UNCERTAIN : 0);
	return transfer->peer <= INT32_MAX;
}

static weft_ticket post_send(struct weft_otf2_process *process,
			     const struct weft_otf2_transfer *transfer)
{
	uint32_t location = transfer->source->location;
	struct weft_end end = {.time = transfer->start,
			       .calls = {transfer->span, WEFT_NO_SPAN, location, location},
			       .flags = WEFT_END_PENDING | doubt_after(process, process->pauses)};
	weft_ticket ticket = 0;

	if (address(process, transfer, &end))
		*weft_post_add(&process->post, &ticket) = end;
	return ticket;
}

static void settle_send(struct weft_otf2_process *process, const struct weft_otf2_posting *posting,
			const struct weft_otf2_transfer *done)
{
	weft_ticket ticket = posting->turn;

	if (!ticket)
		return;

	struct weft_end *end = weft_post_find(&process->post, ticket);

	if (done) {
		end->calls.done_span = done->span;
		end->calls.done_location = done->source->location;
		end->flags |= done->kind == WEFT_OTF2_CANCELLED ? WEFT_END_VOID : 0;
	}
	process->balance += weft_otf2_weigh_end(end, posting->pauses);
	weft_post_settle(&process->post, ticket);
}

static void settle_receive(struct weft_otf2_process *process,
			   const struct weft_otf2_posting *posting,
			   const struct weft_otf2_transfer *done)
{
	union weft_otf2_turn turn;

	turn.end = (struct weft_end){.time = done ? done->end : posting->start,
				     .calls = {posting->span, done ? done->span : WEFT_NO_SPAN,
					       posting->location,
					       done ? done->source->location : posting->location},
				     .channel = {WEFT_NONE, WEFT_ANY_SENDER, 0, WEFT_ANY_TAG, 0},
				     .flags = WEFT_END_RECEIVE | (done ? 0 : WEFT_END_INCOMPLETE)};
	if (done && (done->kind == WEFT_OTF2_CANCELLED || !address(process, done, &turn.end)))
		turn.end.flags |= WEFT_END_VOID;
	turn.end.flags |= doubt_after(process, posting->pauses);
	if (done)
		process->balance += weft_otf2_weigh_end(&turn.end, posting->pauses);
	weft_otf2_turn_settle(&process->receives, posting->turn, &turn);
}

/* `done` is NULL if it was not seen to complete. */
static void settle(struct weft_otf2_process *process, const struct request *request,
		   const struct weft_otf2_transfer *done)
{
	if (request->kind == WEFT_OTF2_POST_SEND)
		settle_send(process, &request->posting, done);
	else if (request->kind == WEFT_OTF2_POST_RECEIVE)
		settle_receive(process, &request->posting, done);
	else
		weft_otf2_collective_settle(&process->collectives, &request->posting,
					    done && done->kind != WEFT_OTF2_CANCELLED ? done
										      : NULL);
}

static struct request post(struct weft_otf2_process *process, enum weft_otf2_transfer_kind kind,
			   const struct weft_otf2_transfer *transfer)
{
	uint64_t turn = kind == WEFT_OTF2_POST_SEND
				? post_send(process, transfer)
				: weft_otf2_turn_take(kind == WEFT_OTF2_POST_RECEIVE
							      ? &process->receives
							      : &process->collectives.turns);

	return (struct request){transfer->request,
				kind,
				{turn, transfer->start, transfer->span, transfer->source->location,
				 transfer->call, process->pauses}};
}

static struct request *take_request(struct weft_otf2_process *process, uint64_t id,
				    uint32_t location)
{
	void *found = NULL;

	g_hash_table_steal_extended(process->requests,
				    &(struct request){.id = id, .posting.location = location},
				    &found, NULL);
	return found;
}

static void open_request(struct weft_otf2_process *process,
			 const struct weft_otf2_transfer *transfer)
{
	struct request *request =
		take_request(process, transfer->request, transfer->source->location);

	if (request) {
		process->misses_completions |= request->kind == WEFT_OTF2_POST_RECEIVE;
		settle(process, request, NULL);
	} else {
		request = g_new(struct request, 1);
	}
	*request = post(process, transfer->kind, transfer);
	g_hash_table_add(process->requests, request);
}

static void close_request(struct weft_otf2_process *process, enum weft_otf2_transfer_kind kind,
			  const struct weft_otf2_transfer *done)
{
	g_autofree struct request *request =
		take_request(process, done->request, done->source->location);

	if (!request && process->sorter)
		request = take_request(process, done->request, WEFT_NONE);
	if (request && (request->kind == kind || done->kind == WEFT_OTF2_CANCELLED)) {
		settle(process, request, done);
		return;
	}
	if (request)
		settle(process, request, NULL);
	process->trace->flaws[WEFT_OTF2_STRAY_COMPLETION]++;
	if (done->kind != WEFT_OTF2_RECEIVE_DONE && done->kind != WEFT_OTF2_COLLECTIVE_DONE)
		return;

	/* It was posted while measurement was off, and takes its turn now. */
	struct request late = post(process, kind, done);

	late.posting.span = WEFT_NO_SPAN;
	late.posting.call = WEFT_NONE;
	settle(process, &late, done);
}

static void apply(struct weft_otf2_process *process, const struct weft_otf2_transfer *transfer)
{
	/* Each third of the kinds has sends, receives and collectives in the same order. */
	enum weft_otf2_transfer_kind posted = WEFT_OTF2_POST_SEND + transfer->kind % 3;

	if (transfer->kind == WEFT_OTF2_PAUSE) {
		process->pauses++;
		process->misses_completions |= process->trace->doubts_pauses;
	} else if (transfer->kind < WEFT_OTF2_POST_SEND) {
		struct request request = post(process, posted, transfer);

		settle(process, &request, transfer);
	} else if (transfer->kind < WEFT_OTF2_SEND_DONE) {
		open_request(process, transfer);
	} else {
		close_request(process, posted, transfer);
	}
}

void weft_otf2_process_take(struct weft_otf2_process *process,
			    const struct weft_otf2_transfer *transfer)
{
	if (!process->sorter) {
		apply(process, transfer);
		return;
	}

	/* At one time, what other threads post comes before a completion. A thread's own records
	 * keep their order. */
	bool completes = transfer->kind >= WEFT_OTF2_SEND_DONE;
	struct weft_sort_key key = {completes ? transfer->time : transfer->start, completes,
				    transfer->source->location};

	if (key.third == process->last_key.third && key.first <= process->last_key.first)
		key = (struct weft_sort_key){process->last_key.first,
					     MAX(key.second, process->last_key.second), key.third};
	process->last_key = key;
	memcpy(weft_sorter_add(process->sorter, key, sizeof *transfer), transfer, sizeof *transfer);
}

static void abandon(void *request, G_GNUC_UNUSED void *value, void *process)
{
	settle(process, request, NULL);
	g_free(request);
}

bool weft_otf2_process_close(struct weft_otf2_process *process, GError **error)
{
	bool done = true;

	if (process->sorter) {
		for (const struct weft_sorted *record;
		     (record = weft_sorter_next(process->sorter));)
			apply(process, (const void *)record->bytes);
		done = weft_sorter_close(process->sorter, error);
	}
	g_hash_table_foreach(process->requests, abandon, process);
	g_hash_table_unref(process->requests);
	done &= weft_otf2_turns_close(&process->receives, done ? error : NULL);
	done &= weft_otf2_collectives_close(&process->collectives, done ? error : NULL);
	process->trace->balance += process->balance + process->collectives.balance;
	weft_post_close(&process->post);
	weft_otf2_memberships_clear(&process->memberships);
	g_free(process);
	return done;
}
