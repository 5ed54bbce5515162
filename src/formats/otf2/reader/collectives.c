#include "formats/otf2/reader/collectives.h"

#include "formats/otf2/reader/balance.h"

struct count {
	uint64_t key;
	int64_t next;
};

static int64_t next_instance(struct weft_otf2_collectives *collectives, uint32_t communicator,
			     uint32_t member)
{
	struct count wanted = {(uint64_t)communicator << 32 | member, 0};
	struct count *count = g_hash_table_lookup(collectives->counts, &wanted);

	if (!count)
		g_hash_table_add(collectives->counts, count = g_memdup2(&wanted, sizeof wanted));
	return count->next++;
}

static void write_row(void *context, const union weft_otf2_turn *turn)
{
	struct weft_otf2_collectives *collectives = context;

	collectives->in_doubt |= turn->collective.state == WEFT_OTF2_NOT_COMPLETED;
	if (turn->collective.state > WEFT_OTF2_NUMBERED)
		return;

	struct weft_collective *row = weft_stream_add(&collectives->rows, struct weft_collective);

	*row = turn->collective.row;
	if (turn->collective.state == WEFT_OTF2_UNNUMBERED && !collectives->in_doubt &&
	    row->communicator != WEFT_NONE)
		row->instance =
			next_instance(collectives, row->communicator, turn->collective.member);
}

void weft_otf2_collectives_init(struct weft_otf2_collectives *collectives,
				struct weft_otf2_memberships *memberships)
{
	*collectives = (struct weft_otf2_collectives){
		.memberships = memberships,
		.turns = {.sink = write_row, .context = collectives},
		.rows = weft_stream_open(weft_builder_output(memberships->trace->builder),
					 WEFT_COLLECTIVES, 0),
		.counts = g_hash_table_new_full(weft_otf2_hash_id, g_int64_equal, g_free, NULL)};
}

bool weft_otf2_collectives_close(struct weft_otf2_collectives *collectives, GError **error)
{
	bool done = weft_otf2_turns_close(&collectives->turns, error);

	weft_stream_close(&collectives->rows);
	g_hash_table_unref(collectives->counts);
	return done;
}

static uint32_t region_of(struct weft_builder *builder, const struct weft_otf2_posting *posting,
			  const struct weft_otf2_transfer *done)
{
	if (done->region != WEFT_NONE)
		return done->region;
	if (posting->call != WEFT_NONE)
		return posting->call;
	return weft_builder_intern(
		builder, WEFT_REGIONS,
		&(struct weft_region){.name = weft_builder_text(builder, done->operation),
				      .paradigm = WEFT_PARADIGM_MPI,
				      .colour = WEFT_NONE});
}

static void find_root(const struct weft_otf2_memberships *all,
		      const struct weft_otf2_membership *membership, uint32_t root,
		      struct weft_collective *row)
{
	/* Some producers give every operation a root. */
	if (!all->trace->is_wefts && row->pattern != WEFT_PATTERN_ONE_TO_ALL &&
	    row->pattern != WEFT_PATTERN_ALL_TO_ONE)
		return;
	if (root == OTF2_COLLECTIVE_ROOT_SELF && membership->index != WEFT_NONE) {
		row->root = membership->rank;
		row->root_side = membership->side;
	} else if (membership->index == WEFT_NONE) {
		row->root = root <= INT32_MAX ? root : WEFT_NONE;
	} else if ((row->root = weft_otf2_peer_of(all, membership, root)) != WEFT_NONE) {
		row->root_side = membership->peer_side;
	}
}

static void describe(struct weft_otf2_collectives *collectives,
		     const struct weft_otf2_posting *posting, const struct weft_otf2_transfer *done,
		     union weft_otf2_turn *turn)
{
	struct weft_otf2_memberships *all = collectives->memberships;
	bool is_doubted = all->trace->doubts_pauses && posting->pauses > 0;
	const struct weft_otf2_membership *membership =
		weft_otf2_membership_of(all, done->source, done->communicator);

	turn->collective.row = (struct weft_collective){
		.start = posting->start,
		.end = MAX(done->end, posting->start),
		.instance = done->instance,
		.bytes_sent = done->bytes,
		.bytes_received = done->bytes_received,
		.calls = {done->flags & WEFT_OTF2_NO_POST_SPAN ? WEFT_NO_SPAN : posting->span,
			  done->flags & WEFT_OTF2_NO_DONE_SPAN ? WEFT_NO_SPAN : done->span,
			  posting->location, done->source->location},
		.region = region_of(all->trace->builder, posting, done),
		.communicator = membership->index,
		.root = WEFT_NONE,
		.pattern = done->pattern};
	turn->collective.member = WEFT_ADDRESS(membership->side, membership->rank);
	turn->collective.state =
		done->has_instance || is_doubted ? WEFT_OTF2_NUMBERED : WEFT_OTF2_UNNUMBERED;
	collectives->balance += weft_otf2_weigh_member(membership, posting->pauses);
	find_root(all, membership, done->peer, &turn->collective.row);
}

void weft_otf2_collective_settle(struct weft_otf2_collectives *collectives,
				 const struct weft_otf2_posting *posting,
				 const struct weft_otf2_transfer *done)
{
	union weft_otf2_turn turn = {.collective.state = done ? WEFT_OTF2_NOT_COLLECTIVE
							      : WEFT_OTF2_NOT_COMPLETED};

	if (!done)
		collectives->memberships->trace->flaws[WEFT_OTF2_OPEN_COLLECTIVE]++;
	else if (done->pattern < WEFT_PATTERNS)
		describe(collectives, posting, done, &turn);
	weft_otf2_turn_settle(&collectives->turns, posting->turn, &turn);
}
