#include "formats/journal/transfers.h"

G_STATIC_ASSERT((int)WEFT_MPI_NEIGHBOURS == (int)WEFT_PATTERN_NEIGHBOURS);
G_STATIC_ASSERT(WEFT_MPI_ANY == WEFT_ANY_TAG);

/* Persistent collectives may be started in any order, so the n-th start of one is told by the turn
 * at which it was made, and by n in the bits above. */
#define NEXT_START (INT64_C(1) << 32)

struct weft_plan {
	bool is_collective;
	struct weft_end end;
	struct weft_collective collective;
};

void weft_transfers_init(struct weft_transfers *transfers, struct weft_builder *builder,
			 struct weft_memberships memberships)
{
	transfers->post = weft_post_open(weft_builder_spool(builder));
	transfers->collectives =
		weft_stream_open(weft_builder_output(builder), WEFT_COLLECTIVES, 0);
	transfers->memberships = memberships;
	weft_accesses_init(&transfers->accesses, builder);
	weft_handles_init(&transfers->requests);
	weft_handles_init(&transfers->messages);
	transfers->doubt = 0;
}

static inline struct weft_calls posted_by(const struct weft_call_state *call)
{
	return (struct weft_calls){call->span, WEFT_NO_SPAN, call->location, call->location};
}

static inline void done_by(struct weft_calls *calls, const struct weft_call_state *call)
{
	calls->done_span = call->span;
	calls->done_location = call->location;
}

/* Gives the end's place in the order, for the caller to fill in its channel, bytes and flags. */
static inline struct weft_end *post_end(struct weft_transfers *transfers, struct weft_work *work,
					const struct weft_call_state *call, bool receive,
					int64_t now)
{
	weft_ticket *ticket = receive ? &work->receive : &work->send;

	if (G_UNLIKELY(*ticket))
		weft_post_settle(&transfers->post, *ticket);

	struct weft_end *end = weft_post_add(&transfers->post, ticket);

	end->time = now;
	end->calls = posted_by(call);
	end->flags |= transfers->doubt | transfers->threading | (receive ? 0 : call->end_flags);
	return end;
}

static void post_collective(struct weft_work *work, const struct weft_call_state *call,
			    struct weft_collective collective, int64_t now)
{
	if (call->span == WEFT_NO_SPAN || work->collective)
		return;
	collective.start = collective.end = now;
	collective.calls = posted_by(call);
	work->collective = g_memdup2(&collective, sizeof collective);
}

static void make_plan(struct weft_work *work, struct weft_plan plan)
{
	g_free(work->plan);
	work->plan = g_memdup2(&plan, sizeof plan);
}

static inline void describe_end(struct weft_end *end, const struct weft_shape *shape, bool receive)
{
	const struct weft_membership *membership = shape->membership;
	int32_t peer = WEFT_PAIR_LOW(shape->words[1]);
	uint32_t own = WEFT_ADDRESS(membership->side, membership->rank);
	uint32_t other =
		peer == WEFT_MPI_ANY ? WEFT_ANY_SENDER : WEFT_ADDRESS(membership->peer_side, peer);

	end->bytes = receive ? 0 : (int64_t)shape->words[2];
	end->channel = (struct weft_channel){.communicator = membership->index,
					     .sender = receive ? other : own,
					     .receiver = receive ? own : other,
					     .tag = WEFT_PAIR_HIGH(shape->words[1])};
	end->flags |= (receive ? WEFT_END_RECEIVE | WEFT_END_INCOMPLETE : 0) |
		      (membership->index == WEFT_NONE ? WEFT_END_UNCERTAIN : 0);
}

static G_GNUC_NO_INLINE void plan_end(struct weft_transfers *transfers, struct weft_work *work,
				      const struct weft_shape *shape, bool receive)
{
	struct weft_plan plan = {0};

	describe_end(&plan.end, shape, receive);
	if (shape->flags & WEFT_MPI_PARTITIONED) {
		plan.end.flags |= WEFT_END_UNSIZED;
		plan.end.channel.lane =
			1 + weft_memberships_occurrence(&transfers->memberships,
							shape->membership->identity + receive,
							shape->words[1]);
	}
	make_plan(work, plan);
}

static inline void begin_end(struct weft_transfers *transfers, struct weft_call_state *call,
			     const struct weft_shape *shape, bool receive, int64_t now)
{
	if (WEFT_PAIR_LOW(shape->words[1]) == WEFT_MPI_NOBODY)
		return;
	call->work.peer_side = shape->membership->peer_side;
	call->work.no_status = shape->flags & WEFT_MPI_NO_STATUS;
	if (G_UNLIKELY(shape->flags & WEFT_MPI_PERSISTENT))
		plan_end(transfers, &call->work, shape, receive);
	else
		describe_end(post_end(transfers, &call->work, call, receive, now), shape, receive);
}

static void begin_collective(struct weft_transfers *transfers, struct weft_call_state *call,
			     const struct weft_shape *shape, int64_t now)
{
	struct weft_membership *membership = shape->membership;
	int32_t root = WEFT_PAIR_LOW(shape->words[1]);
	bool known = membership->index != WEFT_NONE && !transfers->doubt;
	struct weft_collective collective = {.instance = known ? membership->collectives++ : -1,
					     .bytes_sent = (int64_t)shape->words[2],
					     .bytes_received = (int64_t)shape->words[3],
					     .region = call->region,
					     .communicator = membership->index,
					     .root = root >= 0 ? (uint32_t)root : WEFT_NONE,
					     .root_side = root >= 0 ? membership->peer_side : 0,
					     .pattern = (uint32_t)WEFT_PAIR_HIGH(shape->words[1]) %
							WEFT_PATTERNS};

	if (root == WEFT_MPI_THIS_ROOT) {
		collective.root = membership->rank;
		collective.root_side = membership->side;
	}
	call->turn_taken = known ? membership : NULL;
	if (shape->flags & WEFT_MPI_PERSISTENT)
		make_plan(&call->work,
			  (struct weft_plan){.is_collective = true, .collective = collective});
	else
		post_collective(&call->work, call, collective, now);
}

static void start(struct weft_transfers *transfers, struct weft_work *work,
		  const struct weft_call_state *call, int64_t now)
{
	struct weft_plan *plan = work->plan;

	work->cancelled = false;
	if (!plan->is_collective) {
		struct weft_end *end =
			post_end(transfers, work, call, plan->end.flags & WEFT_END_RECEIVE, now);

		end->bytes = plan->end.bytes;
		end->channel = plan->end.channel;
		end->flags |= plan->end.flags;
		return;
	}
	if (plan->collective.instance >= 0)
		plan->collective.instance = (plan->collective.instance + NEXT_START) & INT64_MAX;
	post_collective(work, call, plan->collective, now);
}

/* `status` is two words of a shape. Only what the receive left open is taken from it. */
static inline struct weft_end *apply_status(struct weft_transfers *transfers,
					    const struct weft_work *work, uint32_t flags,
					    const uint64_t *status)
{
	struct weft_end *end = weft_post_find(&transfers->post, work->receive);

	if (G_UNLIKELY(work->no_status || flags & WEFT_MPI_TRUNCATED))
		end->flags |= WEFT_END_UNSIZED;
	if (G_UNLIKELY(work->no_status))
		return end;
	if (end->channel.sender == WEFT_ANY_SENDER && WEFT_PAIR_LOW(status[0]) >= 0)
		end->channel.sender = WEFT_ADDRESS(work->peer_side, WEFT_PAIR_LOW(status[0]));
	if (end->channel.tag == WEFT_ANY_TAG)
		end->channel.tag = WEFT_PAIR_HIGH(status[0]);
	end->bytes = (int64_t)status[1];
	return end;
}

static inline void take_status(struct weft_transfers *transfers, const struct weft_work *work,
			       const struct weft_call_state *call, uint32_t flags,
			       const uint64_t *status, int64_t now)
{
	if (G_UNLIKELY(work->access))
		weft_access_moved(work->access, status[1]);
	if (!work->receive)
		return;

	struct weft_end *end = apply_status(transfers, work, flags, status);

	end->time = now;
	if (end->channel.sender != WEFT_ANY_SENDER && end->channel.tag != WEFT_ANY_TAG)
		end->flags &= ~(uint32_t)WEFT_END_INCOMPLETE;
	end->flags = (end->flags & ~(uint32_t)WEFT_END_HIDDEN) | call->end_flags;
}

/* `call` is the one that completed it, or NULL. */
static inline void settle_end(struct weft_transfers *transfers, weft_ticket *ticket,
			      const struct weft_call_state *call, bool is_void)
{
	struct weft_end *end = weft_post_find(&transfers->post, *ticket);

	if (call)
		done_by(&end->calls, call);
	if (is_void)
		end->flags |= WEFT_END_VOID;
	weft_post_settle(&transfers->post, *ticket);
	*ticket = 0;
}

static G_GNUC_NO_INLINE void settle_others(struct weft_transfers *transfers, struct weft_work *work,
					   const struct weft_call_state *call, bool is_void,
					   int64_t now)
{
	if (work->access)
		weft_access_end(&transfers->accesses, g_steal_pointer(&work->access), is_void);
	if (work->collective) {
		if (call) {
			done_by(&work->collective->calls, call);
			work->collective->end = now;
		}
		if (!is_void)
			*weft_stream_add(&transfers->collectives, struct weft_collective) =
				*work->collective;
		g_clear_pointer(&work->collective, g_free);
	}
}

static inline void settle(struct weft_transfers *transfers, struct weft_work *work,
			  const struct weft_call_state *call, bool is_void, int64_t now)
{
	if (work->send)
		settle_end(transfers, &work->send, call, is_void);
	/* The cancel of a receive nearly always succeeds, and that of a send hardly ever. */
	if (work->receive)
		settle_end(transfers, &work->receive, call, is_void || (!call && work->cancelled));
	if (work->access || work->collective)
		settle_others(transfers, work, call, is_void, now);
}

void weft_transfers_release(struct weft_transfers *transfers, struct weft_work *work)
{
	settle(transfers, work, NULL, false, 0);
	g_clear_pointer(&work->plan, g_free);
}

void weft_transfers_finish(struct weft_transfers *transfers, struct weft_call_state *call,
			   uint32_t flags, int64_t now)
{
	bool is_void = flags & (WEFT_MPI_VOID | WEFT_MPI_ABANDONED);

	if (is_void && call->turn_taken)
		call->turn_taken->collectives--;
	settle(transfers, &call->work, call, is_void, now);
	if (call->work.plan)
		g_clear_pointer(&call->work.plan, g_free);
}

static inline uint64_t handle_of(const struct weft_shape *shape, const uint32_t *operands)
{
	return shape->words[0] << 32 | operands[0];
}

static inline void hand_on(struct weft_handles *handles, struct weft_call_state *call,
			   uint64_t handle, int64_t now)
{
	weft_handles_add(handles, handle, &call->work, call->location, now);
	call->work = (struct weft_work){0};
}

/* One function to a type of event: the frequent ones then save few registers, and need no switch.
 */
#define EFFECT(name)                                                                               \
	static __attribute__((flatten)) void name(                                                 \
		struct weft_transfers *transfers, struct weft_call_state *call,                    \
		const struct weft_shape *shape, G_GNUC_UNUSED const uint32_t *operands,            \
		G_GNUC_UNUSED int64_t now)

EFFECT(on_send)
{
	begin_end(transfers, call, shape, false, now);
}

EFFECT(on_receive)
{
	begin_end(transfers, call, shape, true, now);
}

EFFECT(on_collective)
{
	begin_collective(transfers, call, shape, now);
}

EFFECT(on_status)
{
	take_status(transfers, &call->work, call, shape->flags, shape->words, now);
}

EFFECT(on_request)
{
	hand_on(&transfers->requests, call, handle_of(shape, operands), now);
}

EFFECT(on_complete)
{
	uint64_t handle = handle_of(shape, operands);
	uint32_t run = shape->operands > 1 ? operands[1] : WEFT_MPI_RUN(0, 1);

	for (uint32_t i = 0; i < WEFT_MPI_RUN_LENGTH(run);
	     i++, handle += (uint64_t)WEFT_MPI_RUN_STRIDE(run)) {
		struct weft_request *request = weft_handles_find(&transfers->requests, handle,
								 call->location, call->start);

		if (!request)
			continue;
		take_status(transfers, &request->work, call, shape->flags, &shape->words[1], now);
		settle(transfers, &request->work, call,
		       shape->flags &
			       (WEFT_MPI_VOID | (request->work.cancelled ? WEFT_MPI_CANCELLED : 0)),
		       now);
		if (!request->work.plan)
			weft_handles_remove(&transfers->requests, request);
	}
}

/* If the request is freed next, this is all that will be known of its end. */
EFFECT(on_peek)
{
	struct weft_request *request = weft_handles_find(
		&transfers->requests, handle_of(shape, operands), call->location, call->start);

	if (!request || !request->work.receive)
		return;
	request->work.cancelled &= !!(shape->flags & WEFT_MPI_CANCELLED);
	take_status(transfers, &request->work, call, shape->flags, &shape->words[1], now);
	done_by(&weft_post_find(&transfers->post, request->work.receive)->calls, call);
}

EFFECT(on_start_free_or_cancel)
{
	struct weft_request *request = weft_handles_find(
		&transfers->requests, handle_of(shape, operands), call->location, call->start);

	if (!request)
		return;
	if (shape->type == WEFT_MPI_FREE) {
		weft_transfers_release(transfers, &request->work);
		weft_handles_remove(&transfers->requests, request);
	} else if (shape->type == WEFT_MPI_CANCEL) {
		request->work.cancelled = true;
	} else if (request->work.plan) {
		start(transfers, &request->work, call, now);
	}
}

EFFECT(on_matched)
{
	if (call->work.receive)
		apply_status(transfers, &call->work, shape->flags, &shape->words[1]);
	hand_on(&transfers->messages, call, handle_of(shape, operands), now);
}

EFFECT(on_claim)
{
	struct weft_request *message = weft_handles_find(
		&transfers->messages, handle_of(shape, operands), call->location, call->start);

	if (message) {
		weft_transfers_release(transfers, &call->work);
		call->work = message->work;
		weft_handles_remove(&transfers->messages, message);
	}
}

EFFECT(on_access)
{
	if (!call->work.access)
		call->work.access = weft_access_begin(&transfers->accesses, call, shape);
}

weft_transfer_effect *weft_transfer_effect_of(unsigned type)
{
	static weft_transfer_effect *const effects[] = {
		[WEFT_MPI_SEND] = on_send,
		[WEFT_MPI_RECEIVE] = on_receive,
		[WEFT_MPI_COLLECTIVE] = on_collective,
		[WEFT_MPI_STATUS] = on_status,
		[WEFT_MPI_REQUEST] = on_request,
		[WEFT_MPI_START] = on_start_free_or_cancel,
		[WEFT_MPI_COMPLETE] = on_complete,
		[WEFT_MPI_FREE] = on_start_free_or_cancel,
		[WEFT_MPI_CANCEL] = on_start_free_or_cancel,
		[WEFT_MPI_MATCHED] = on_matched,
		[WEFT_MPI_CLAIM] = on_claim,
		[WEFT_MPI_ACCESS] = on_access,
		[WEFT_MPI_SYNC] = on_access,
		[WEFT_MPI_IO] = on_access,
		[WEFT_MPI_PEEK] = on_peek,
	};

	return type < G_N_ELEMENTS(effects) ? effects[type] : NULL;
}

static void release_work(void *transfers, struct weft_work *work)
{
	weft_transfers_release(transfers, work);
}

void weft_transfers_interrupt(struct weft_transfers *transfers)
{
	weft_handles_drain(&transfers->requests, release_work, transfers);
	weft_handles_drain(&transfers->messages, release_work, transfers);
	weft_memberships_forget(&transfers->memberships);
	weft_accesses_forget(&transfers->accesses);
	transfers->doubt = WEFT_END_UNCERTAIN;
}

void weft_transfers_clear(struct weft_transfers *transfers)
{
	weft_transfers_interrupt(transfers);
	weft_handles_clear(&transfers->requests);
	weft_handles_clear(&transfers->messages);
	weft_memberships_close(&transfers->memberships);
	weft_accesses_clear(&transfers->accesses);
	weft_stream_close(&transfers->collectives);
	weft_post_close(&transfers->post);
}
