#include "archive/matcher.h"

#include "archive/races.h"
#include "archive/slabs.h"

#include <string.h>

enum {
	RECENT = 1024,
	LEAST_TO_SWEEP = 4096,
	MOST_OVERTAKEN = 4096,
};

struct waiting {
	struct weft_end end;
	struct waiting *next;
};

struct line {
	struct waiting *first, *last;
};

/* The ends that wait on a channel. Only where threads race are there both sends and receives. */
struct queue {
	struct weft_channel channel;
	/* A receive with these wildcards took some message, and it is not known which. */
	bool in_doubt;
	struct line lines[2]; /* sends, receives */
	struct weft_races races;
};

struct matcher {
	const struct weft_archive *draft;
	struct weft_match_counts *counts;
	struct weft_slabs messages;
	struct weft_stream unmatched[2]; /* sends, receives */
	GHashTable *queues;
	struct queue *recent[RECENT];
	guint sweep_at;
	bool any_doubt, strangers;
	struct waiting *spare;
};

static inline guint hash_channel(const void *key)
{
	const struct weft_channel *channel = key;
	uint64_t hash =
		((uint64_t)channel->sender << 32 | channel->receiver) * 0x9e3779b97f4a7c15U +
		((uint64_t)(uint32_t)channel->tag << 32 | channel->communicator) *
			0xc2b2ae3d27d4eb4fU +
		channel->lane * 0x165667b19e3779f9U;

	return (guint)(hash >> 32 ^ hash >> 50);
}

static inline gboolean same_channel(const void *a, const void *b)
{
	return memcmp(a, b, sizeof(struct weft_channel)) == 0;
}

static void release_pairs(struct matcher *matcher, struct queue *queue,
			  const struct weft_pair *coming);

static gboolean drop_if_idle(void *key, G_GNUC_UNUSED void *value, void *matcher)
{
	struct queue *queue = key;

	if (queue->lines[0].first || queue->lines[1].first || queue->in_doubt)
		return false;
	release_pairs(matcher, queue, NULL);
	return true;
}

static struct queue *add_queue(struct matcher *matcher, const struct weft_channel *channel)
{
	/* A program that numbers its tags opens channels without end. */
	if (g_hash_table_size(matcher->queues) >= matcher->sweep_at) {
		g_hash_table_foreach_remove(matcher->queues, drop_if_idle, matcher);
		memset(matcher->recent, 0, sizeof matcher->recent);
		matcher->sweep_at = LEAST_TO_SWEEP + 2 * g_hash_table_size(matcher->queues);
	}

	struct queue *queue = g_new(struct queue, 1);

	*queue = (struct queue){.channel = *channel};
	g_hash_table_add(matcher->queues, queue);
	return queue;
}

static inline struct queue *find_queue(struct matcher *matcher, const struct weft_channel *channel)
{
	struct queue **recent = &matcher->recent[hash_channel(channel) % RECENT];

	if (!*recent || !same_channel(*recent, channel)) {
		struct queue *queue = g_hash_table_lookup(matcher->queues, channel);

		queue = queue ? queue : add_queue(matcher, channel);
		*recent = queue;
	}
	return *recent;
}

static void write_unmatched(struct matcher *matcher, const struct weft_end *end)
{
	if (end->flags & (WEFT_END_HIDDEN | WEFT_END_INCOMPLETE))
		return;

	bool receive = end->flags & WEFT_END_RECEIVE;
	uint32_t address = receive ? end->channel.sender : end->channel.receiver;
	uint32_t peer = weft_archive_member(matcher->draft, end->channel.communicator,
					    WEFT_ADDRESS_SIDE(address), WEFT_ADDRESS_RANK(address));
	struct weft_calls missing = {WEFT_NO_SPAN, WEFT_NO_SPAN, peer, peer};

	if (matcher->strangers && peer == WEFT_NONE && end->channel.communicator != WEFT_NONE) {
		matcher->counts->hidden++;
		return;
	}

	*weft_stream_add(&matcher->unmatched[receive], struct weft_message) =
		(struct weft_message){.send_time = end->time,
				      .receive_time = end->time,
				      .bytes = end->bytes,
				      .send = receive ? missing : end->calls,
				      .receive = receive ? end->calls : missing,
				      .communicator = end->channel.communicator,
				      .tag = end->channel.tag,
				      .region = WEFT_NONE,
				      .link = WEFT_NONE};
}

static void give_up(struct matcher *matcher, const struct weft_end *end)
{
	matcher->counts->uncertain += !(end->flags & (WEFT_END_HIDDEN | WEFT_END_INCOMPLETE));
	write_unmatched(matcher, end);
}

static inline void pair(struct matcher *matcher, const struct weft_end *send,
			const struct weft_end *receive)
{
	if (G_UNLIKELY((send->flags | receive->flags) & (WEFT_END_HIDDEN | WEFT_END_INCOMPLETE))) {
		if (receive->flags & WEFT_END_INCOMPLETE)
			write_unmatched(matcher, send);
		else
			matcher->counts->hidden++;
		return;
	}
	/* More arrived than was sent: some call went past the probe, and these two are no pair. */
	if (G_UNLIKELY(receive->bytes > send->bytes && !(receive->flags & WEFT_END_UNSIZED))) {
		give_up(matcher, send);
		give_up(matcher, receive);
		return;
	}
	matcher->counts->backwards += receive->time < send->time;
	weft_slabs_add(&matcher->messages,
		       &(struct weft_message){.send_time = send->time,
					      .receive_time = receive->time,
					      .bytes = send->bytes,
					      .send = send->calls,
					      .receive = receive->calls,
					      .communicator = send->channel.communicator,
					      .tag = send->channel.tag,
					      .region = WEFT_NONE,
					      .link = WEFT_NONE});
}

static bool in_doubt(const struct matcher *matcher, const struct weft_channel *channel)
{
	for (unsigned wildcards = 1; wildcards <= 3; wildcards++) {
		struct weft_channel pattern = *channel;

		pattern.sender = wildcards & 1 ? WEFT_ANY_SENDER : pattern.sender;
		pattern.tag = wildcards & 2 ? WEFT_ANY_TAG : pattern.tag;
		if (g_hash_table_contains(matcher->queues, &pattern))
			return true;
	}
	return false;
}

/* Deals with the ends that do not simply take their turn. Returns whether this is one. */
static bool set_aside(struct matcher *matcher, const struct weft_end *end)
{
	if (end->flags & WEFT_END_VOID)
		return true;
	matcher->counts->never_completed += !!(end->flags & WEFT_END_INCOMPLETE);
	if (end->flags & WEFT_END_INCOMPLETE &&
	    (end->channel.sender == WEFT_ANY_SENDER || end->channel.tag == WEFT_ANY_TAG)) {
		find_queue(matcher, &end->channel)->in_doubt = matcher->any_doubt = true;
		return true;
	}
	if (end->flags & WEFT_END_UNCERTAIN ||
	    (end->flags & WEFT_END_RECEIVE && in_doubt(matcher, &end->channel))) {
		give_up(matcher, end);
		return true;
	}
	return false;
}

static void release_pairs(struct matcher *matcher, struct queue *queue,
			  const struct weft_pair *coming)
{
	for (struct weft_pair each; weft_races_release(&queue->races, coming, &each);)
		pair(matcher, &each.send, &each.receive);
}

static uint32_t host_of(const struct matcher *matcher, const struct weft_end *end)
{
	uint32_t location = end->calls.post_location;

	while (location != WEFT_NONE &&
	       matcher->draft->locations[location].kind != WEFT_LOCATION_HOST)
		location = matcher->draft->locations[location].parent;
	return location;
}

static bool fit(const struct weft_end *a, const struct weft_end *b)
{
	return a->bytes == b->bytes ||
	       (a->flags | b->flags) & (WEFT_END_UNSIZED | WEFT_END_INCOMPLETE);
}

static inline void leave_line(struct matcher *matcher, struct line *line, struct waiting *before,
			      struct waiting *waiting)
{
	*(before ? &before->next : &line->first) = waiting->next;
	if (before && !waiting->next)
		line->last = before;
	waiting->next = matcher->spare;
	matcher->spare = waiting;
}

/* Where the order is well defined, the first end of the same size is simply the first. Returns
 * whether there was one. */
static G_GNUC_NO_INLINE bool pair_among_threads(struct matcher *matcher, struct queue *queue,
						const struct weft_end *end)
{
	bool receive = end->flags & WEFT_END_RECEIVE;
	struct line *line = &queue->lines[!receive];
	struct waiting *before = NULL, *other = line->first;

	for (int skipped = 0; !fit(end, &other->end); before = other, other = other->next)
		if (!other->next || ++skipped == MOST_OVERTAKEN)
			return false;

	struct weft_pair found = {receive ? other->end : *end, receive ? *end : other->end};
	bool raced = before;

	leave_line(matcher, line, before, other);
	/* Only one clock can tell that a receive ended too early. */
	if (found.receive.flags & WEFT_END_THREADED &&
	    !(found.receive.flags & WEFT_END_INCOMPLETE) &&
	    host_of(matcher, &found.send) == host_of(matcher, &found.receive)) {
		release_pairs(matcher, queue, &found);
		raced |= weft_races_add(&queue->races, &found);
	} else {
		pair(matcher, &found.send, &found.receive);
	}
	matcher->counts->raced += raced;
	return true;
}

static inline void take_turn(struct matcher *matcher, const struct weft_end *end)
{
	bool receive = end->flags & WEFT_END_RECEIVE;
	struct queue *queue = find_queue(matcher, &end->channel);
	struct waiting *other = queue->lines[!receive].first;

	if (other && G_LIKELY(!((other->end.flags | end->flags) & WEFT_END_THREADED))) {
		pair(matcher, receive ? &other->end : end, receive ? end : &other->end);
		leave_line(matcher, &queue->lines[!receive], NULL, other);
		return;
	}
	if (other && pair_among_threads(matcher, queue, end))
		return;

	struct line *line = &queue->lines[receive];
	struct waiting *waiting = matcher->spare;

	if (waiting)
		matcher->spare = waiting->next;
	else
		waiting = g_new(struct waiting, 1);
	waiting->end = *end;
	waiting->next = NULL;
	*(line->first ? &line->last->next : &line->first) = waiting;
	line->last = waiting;
}

static void take_ends(void *context, const struct weft_end *ends, uint32_t count)
{
	const uint32_t unusual = WEFT_END_VOID | WEFT_END_INCOMPLETE | WEFT_END_UNCERTAIN;
	struct matcher *matcher = context;

	for (const struct weft_end *end = ends; end < ends + count; end++)
		if (G_LIKELY(!(end->flags & unusual) && !matcher->any_doubt) ||
		    !set_aside(matcher, end))
			take_turn(matcher, end);
}

static void free_list(struct waiting *waiting)
{
	for (struct waiting *next; waiting; waiting = next) {
		next = waiting->next;
		g_free(waiting);
	}
}

static void empty_queue(void *key, G_GNUC_UNUSED void *value, void *context)
{
	struct queue *queue = key;

	release_pairs(context, queue, NULL);
	for (const struct line *line = queue->lines; line < queue->lines + 2; line++) {
		for (const struct waiting *waiting = line->first; waiting; waiting = waiting->next)
			write_unmatched(context, &waiting->end);
		free_list(line->first);
	}
}

bool weft_match(const struct weft_spool *spool, uint32_t part, const struct weft_archive *draft,
		struct weft_output *output, bool strangers, struct weft_match_counts *counts,
		GError **error)
{
	struct weft_match_counts own_counts = {0};
	struct weft_message_writer writer = weft_message_writer_open(output, part);
	struct matcher matcher = {
		.draft = draft,
		.counts = &own_counts,
		.strangers = strangers,
		.messages = weft_slabs_open(&writer, weft_spool_spread(spool)),
		.unmatched = {weft_stream_open(output, WEFT_UNMATCHED_SENDS, 0),
			      weft_stream_open(output, WEFT_UNMATCHED_RECEIVES, 0)},
		.queues = g_hash_table_new_full(hash_channel, same_channel, g_free, NULL),
		.sweep_at = LEAST_TO_SWEEP};
	bool done = weft_spool_read(spool, part, take_ends, &matcher, error);

	g_hash_table_foreach(matcher.queues, empty_queue, &matcher);
	g_hash_table_unref(matcher.queues);
	free_list(matcher.spare);
	weft_slabs_close(&matcher.messages);
	weft_message_writer_close(&writer);
	weft_stream_close(&matcher.unmatched[0]);
	weft_stream_close(&matcher.unmatched[1]);
	*counts = own_counts;
	return done;
}
