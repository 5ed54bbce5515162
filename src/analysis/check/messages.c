/* Pairing, MPI's order of matching, and causality. */
#include "analysis/check/checker.h"

#include "archive/precedence.h"

#include <string.h>

/* A program may use each tag once. Beyond this many channels the old ones are forgotten. */
enum {
	MOST_CHANNELS = 1 << 20
};

/* MPI orders only what one thread sends and one thread receives. */
struct channel {
	uint32_t communicator, sender, receiver;
	int32_t tag;
	int64_t send_span, receive_span; /* that posted its last message; not part of the key */
};

static guint hash_channel(const void *key)
{
	const struct channel *channel = key;

	return ((channel->communicator * 8191 + channel->sender) * 8191 + channel->receiver) *
		       8191 +
	       (uint32_t)channel->tag;
}

static gboolean same_channel(const void *a, const void *b)
{
	return memcmp(a, b, offsetof(struct channel, send_span)) == 0;
}

static void check_order(struct weft_checker *checker, GHashTable *channels,
			const struct weft_message *message)
{
	struct channel now = {message->communicator,          message->send.post_location,
			      message->receive.post_location, message->tag,
			      message->send.post_span,        message->receive.post_span};

	if (now.communicator == WEFT_NONE || now.send_span == WEFT_NO_SPAN ||
	    now.receive_span == WEFT_NO_SPAN)
		return;

	struct channel *last = g_hash_table_lookup(channels, &now);

	if (!last) {
		if (g_hash_table_size(channels) == MOST_CHANNELS)
			g_hash_table_remove_all(channels);
		last = g_new(struct channel, 1);
		*last = now;
		g_hash_table_add(channels, last);
	}

	/* Messages that began in the same tick come in either order. */
	bool crossed = (now.send_span > last->send_span && now.receive_span < last->receive_span) ||
		       (now.send_span < last->send_span && now.receive_span > last->receive_span);

	if (!weft_checker_expect(checker, WEFT_CHECK_ORDER, !crossed))
		weft_checker_fault(checker, WEFT_CHECK_ORDER,
				   "%s to %s, tag %d: the sends of spans %" PRId64 " and %" PRId64
				   " are paired with receives posted in the opposite order",
				   weft_checker_name(checker, now.sender),
				   weft_checker_name(checker, now.receiver), now.tag,
				   last->send_span, now.send_span);
	*last = now;
}

/* Partitioned requests pair when they are made, and may then be started in any order. */
static bool has_partitioned_sends(const struct weft_archive *archive)
{
	for (uint32_t i = 0; i < archive->counts[WEFT_REGIONS]; i++)
		if (strcmp(weft_archive_text(archive, archive->regions[i].name),
			   "MPI_Psend_init") == 0)
			return true;
	return false;
}

static bool check_matched(struct weft_checker *checker, GError **error)
{
	g_autoptr(GHashTable) channels =
		g_hash_table_new_full(hash_channel, same_channel, g_free, NULL);
	struct weft_cursor *cursor = weft_checker_open(checker, WEFT_MESSAGES, 0);
	bool ordered = !has_partitioned_sends(checker->archive) &&
		       checker->archive->overview->raced_messages == 0;

	for (const struct weft_message *message; (message = weft_cursor_next(cursor));) {
		checker->counted.messages++;
		checker->counted.message_bytes += message->bytes;
		if (ordered)
			check_order(checker, channels, message);
	}
	checker->report.results[WEFT_CHECK_PAIRING].checked += 2 * checker->counted.messages;
	return weft_cursor_close(cursor, error);
}

/* A pause or a filter is no reason: it leaves out both ends of a message, or neither. */
static bool explains_unmatched(const struct weft_archive *archive)
{
	return !archive->overview->complete || archive->overview->open_receives > 0;
}

static bool check_unmatched(struct weft_checker *checker, enum weft_table table, int64_t *count,
			    GError **error)
{
	struct weft_cursor *cursor = weft_checker_open(checker, table, 0);
	bool excused = explains_unmatched(checker->archive);

	for (const struct weft_message *message; (message = weft_cursor_next(cursor)); ++*count)
		if (excused)
			checker->report.results[WEFT_CHECK_PAIRING].excused++;
		else
			weft_checker_fault(
				checker, WEFT_CHECK_PAIRING,
				"%s to %s, tag %d, at %" PRId64 " ns: no %s matches",
				weft_checker_name(checker, message->send.post_location),
				weft_checker_name(checker, message->receive.done_location),
				message->tag, message->send_time,
				table == WEFT_UNMATCHED_SENDS ? "receive" : "send");
	checker->report.results[WEFT_CHECK_PAIRING].checked += *count;
	return weft_cursor_close(cursor, error);
}

bool weft_check_messages(struct weft_checker *checker, GError **error)
{
	return check_matched(checker, error) &&
	       check_unmatched(checker, WEFT_UNMATCHED_SENDS, &checker->counted.unmatched_sends,
			       error) &&
	       check_unmatched(checker, WEFT_UNMATCHED_RECEIVES,
			       &checker->counted.unmatched_receives, error);
}

static void check_precedence(void *context, const struct weft_precedence *precedence)
{
	struct weft_checker *checker = context;

	if (!weft_checker_expect(checker, WEFT_CHECK_CAUSALITY,
				 precedence->before <= precedence->after))
		weft_checker_fault(
			checker, WEFT_CHECK_CAUSALITY,
			"a %s ends on %s at %" PRId64 " ns, but begins on %s at %" PRId64 " ns",
			precedence->collective ? "collective" : "message",
			weft_checker_name(checker, precedence->to), precedence->after,
			weft_checker_name(checker, precedence->from), precedence->before);
}

bool weft_check_causality(struct weft_checker *checker, GError **error)
{
	return weft_precedences_read(checker->archive, check_precedence, checker, error);
}
