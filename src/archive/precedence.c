#include "archive/precedence.h"

#include "archive/cursor.h"

#include <string.h>

enum {
	/* Instances wait for ever for a member that was paused or filtered. */
	MOST_OPEN = 1 << 16
};

/* The members of one collective that have been read so far. */
struct instance {
	int64_t number;
	uint32_t communicator;
	GArray *members;
	GList link; /* among the open ones, oldest first */
};

struct scan {
	const struct weft_archive *archive;
	weft_precedence_sink *sink;
	weft_retimer *retime;
	void *context;
};

static bool read_messages(const struct scan *scan, GError **error)
{
	struct weft_cursor *cursor =
		weft_cursor_open(scan->archive, WEFT_MESSAGES, 0, WEFT_EARLIEST, WEFT_LATEST);

	for (const struct weft_message *message; (message = weft_cursor_next(cursor));) {
		uint32_t from = message->send.post_location, to = message->receive.done_location;

		if (from != WEFT_NONE && to != WEFT_NONE)
			scan->sink(scan->context,
				   &(struct weft_precedence){
					   scan->retime(scan->context, from, message->send_time),
					   scan->retime(scan->context, to, message->receive_time),
					   from, to, false});
	}
	return weft_cursor_close(cursor, error);
}

static bool is_root(const struct weft_archive *archive, const struct weft_collective *member)
{
	uint32_t thread = member->calls.post_location;
	uint32_t root = weft_archive_member(archive, member->communicator, 0, member->root);

	return root != WEFT_NONE && (root == thread || root == archive->locations[thread].parent);
}

/* Every member that gives must begin before any that takes can end. With no data, MPI promises
 * nothing but for a barrier. */
static bool gives(const struct weft_archive *archive, const struct weft_collective *member)
{
	return member->pattern == WEFT_PATTERN_BARRIER ||
	       (member->bytes_sent > 0 &&
		(member->pattern != WEFT_PATTERN_ONE_TO_ALL || is_root(archive, member)));
}

static bool takes(const struct weft_archive *archive, const struct weft_collective *member)
{
	return member->calls.done_span != WEFT_NO_SPAN &&
	       (member->pattern == WEFT_PATTERN_BARRIER ||
		(member->bytes_received > 0 &&
		 (member->pattern != WEFT_PATTERN_ALL_TO_ONE || is_root(archive, member))));
}

static void report(const struct scan *scan, const struct weft_collective *giver,
		   const struct weft_collective *taker)
{
	if (giver != taker)
		scan->sink(scan->context,
			   &(struct weft_precedence){giver->start, taker->end,
						     giver->calls.post_location,
						     taker->calls.done_location, true});
}

/* Not all pairs, which would grow with ranks squared. The last to begin and the first to end are
 * the tightest; the lowest location ties all clocks to one, in both directions. */
static void report_instance(const struct scan *scan, const GArray *members)
{
	const struct weft_collective *all = (const void *)members->data, *end = all + members->len;
	const struct weft_collective *last_giver = NULL, *first_taker = NULL, *hub = all;

	for (const struct weft_collective *member = all; member < end; member++) {
		if (gives(scan->archive, member) &&
		    (!last_giver || member->start > last_giver->start))
			last_giver = member;
		if (takes(scan->archive, member) &&
		    (!first_taker || member->end < first_taker->end))
			first_taker = member;
		if (member->calls.post_location < hub->calls.post_location)
			hub = member;
	}
	if (!last_giver || !first_taker)
		return;

	bool hub_gives = hub != last_giver && gives(scan->archive, hub);
	bool hub_takes = hub != first_taker && takes(scan->archive, hub);

	for (const struct weft_collective *member = all; member < end; member++) {
		if (takes(scan->archive, member)) {
			report(scan, last_giver, member);
			if (hub_gives)
				report(scan, hub, member);
		}
		if (member != last_giver && gives(scan->archive, member)) {
			if (member != hub)
				report(scan, member, first_taker);
			if (hub_takes)
				report(scan, member, hub);
		}
	}
}

/* In the others, which member's data reaches which is not recorded. */
static bool binds_all(const struct weft_archive *archive, const struct weft_collective *member)
{
	const char *name = weft_archive_text(archive, archive->regions[member->region].name);

	return member->instance >= 0 && member->communicator != WEFT_NONE &&
	       archive->communicators[member->communicator].sizes[1] == 0 &&
	       member->pattern <= WEFT_PATTERN_ALL_TO_ALL && !strstr(name, "lltoallv") &&
	       !strstr(name, "lltoallw");
}

static guint hash_instance(const void *key)
{
	const struct instance *instance = key;

	return g_int64_hash(&instance->number) + instance->communicator * 2654435761U;
}

static gboolean same_instance(const void *a, const void *b)
{
	const struct instance *x = a, *y = b;

	return x->number == y->number && x->communicator == y->communicator;
}

static void free_instance(void *pointer)
{
	struct instance *instance = pointer;

	g_array_unref(instance->members);
	g_free(instance);
}

static void close_instance(const struct scan *scan, GHashTable *open, GQueue *ages,
			   struct instance *instance)
{
	report_instance(scan, instance->members);
	g_queue_unlink(ages, &instance->link);
	g_hash_table_remove(open, instance);
}

static bool read_collectives(struct scan *scan, GError **error)
{
	const struct weft_archive *archive = scan->archive;
	g_autofree uint32_t *traced = g_new0(uint32_t, archive->counts[WEFT_COMMUNICATORS] + 1);
	g_autoptr(GHashTable) open =
		g_hash_table_new_full(hash_instance, same_instance, free_instance, NULL);
	GQueue ages = G_QUEUE_INIT;
	struct weft_cursor *cursor =
		weft_cursor_open(archive, WEFT_COLLECTIVES, 0, WEFT_EARLIEST, WEFT_LATEST);

	for (uint32_t i = 0; i < archive->counts[WEFT_MEMBER_RANGES]; i++)
		traced[archive->member_ranges[i].communicator] += archive->member_ranges[i].count;
	for (const struct weft_collective *member; (member = weft_cursor_next(cursor));) {
		if (!binds_all(archive, member))
			continue;

		struct instance wanted = {.number = member->instance,
					  .communicator = member->communicator};
		struct instance *instance = g_hash_table_lookup(open, &wanted);

		if (!instance) {
			wanted.members = g_array_new(FALSE, FALSE, sizeof *member);
			g_hash_table_add(open, instance = g_memdup2(&wanted, sizeof wanted));
			instance->link.data = instance;
			g_queue_push_tail_link(&ages, &instance->link);
		}

		struct weft_collective retimed = *member;

		retimed.start =
			scan->retime(scan->context, member->calls.post_location, member->start);
		retimed.end = scan->retime(scan->context, member->calls.done_location, member->end);
		if (g_array_append_val(instance->members, retimed)->len >=
		    traced[member->communicator])
			close_instance(scan, open, &ages, instance);
		else if (ages.length > MOST_OPEN)
			close_instance(scan, open, &ages, ages.head->data);
	}
	while (ages.head)
		close_instance(scan, open, &ages, ages.head->data);
	return weft_cursor_close(cursor, error);
}

bool weft_precedences_read_retimed(const struct weft_archive *archive, weft_retimer *retime,
				   weft_precedence_sink *sink, void *context, GError **error)
{
	struct scan scan = {archive, sink, retime, context};

	return read_messages(&scan, error) && read_collectives(&scan, error);
}

static int64_t unchanged(G_GNUC_UNUSED void *context, G_GNUC_UNUSED uint32_t location, int64_t time)
{
	return time;
}

bool weft_precedences_read(const struct weft_archive *archive, weft_precedence_sink *sink,
			   void *context, GError **error)
{
	return weft_precedences_read_retimed(archive, unchanged, sink, context, error);
}
