/* The members of a collective must agree, and all be there. */
#include "analysis/check/checker.h"

#include <string.h>

/* While one member is paused, every collective of the others waits for it. */
enum {
	MOST_AWAITED = 1 << 17
};

/* A collective of which some members have been read. */
struct gathering {
	struct weft_collective first; /* with the first root that any member knew */
	uint32_t members;
	GList link;
};

struct gatherings {
	GHashTable *by_instance;
	GQueue by_age;
	bool absence_excused;
};

static guint hash_gathering(const void *key)
{
	const struct weft_collective *member = key;

	return (guint)(member->instance + (member->instance >> 32) * 8191) +
	       member->communicator * 2654435761U;
}

static gboolean same_gathering(const void *first, const void *second)
{
	const struct weft_collective *a = first;
	const struct weft_collective *b = second;

	return a->instance == b->instance && a->communicator == b->communicator;
}

static const char *call_name(const struct weft_checker *checker,
			     const struct weft_collective *member)
{
	return weft_archive_text(checker->archive, checker->archive->regions[member->region].name);
}

/* A function and its large-count form match each other. */
static bool same_call(const char *a, const char *b)
{
	size_t length = MIN(strlen(a), strlen(b));
	const char *rest = a[length] ? a + length : b + length;

	return strncmp(a, b, length) == 0 && (!rest[0] || strcmp(rest, "_c") == 0);
}

static const char *disagreement(const struct weft_checker *checker, const struct weft_collective *a,
				const struct weft_collective *b)
{
	if (a->region != b->region && !same_call(call_name(checker, a), call_name(checker, b)))
		return "call";
	if (a->pattern != b->pattern)
		return "pattern";
	/* On an intercommunicator, the others on the root's side are not told who it is. */
	if (a->root != WEFT_NONE && b->root != WEFT_NONE &&
	    (a->root != b->root || a->root_side != b->root_side))
		return "root";
	return NULL;
}

static void forget(struct gatherings *open, struct gathering *gathering)
{
	g_queue_unlink(&open->by_age, &gathering->link);
	g_hash_table_remove(open->by_instance, gathering);
}

static void give_up_oldest(struct weft_checker *checker, struct gatherings *open)
{
	struct gathering *oldest = g_queue_peek_head(&open->by_age);

	if (open->absence_excused)
		checker->report.results[WEFT_CHECK_COLLECTIVES].excused++;
	else
		weft_checker_fault(checker, WEFT_CHECK_COLLECTIVES,
				   "communicator %u, instance %" PRId64
				   ": only %u of the members took part in %s",
				   oldest->first.communicator, oldest->first.instance,
				   oldest->members, call_name(checker, &oldest->first));
	forget(open, oldest);
}

static void add_member(struct weft_checker *checker, struct gatherings *open,
		       const struct weft_collective *member, uint32_t traced)
{
	struct gathering *gathering = g_hash_table_lookup(open->by_instance, member);

	if (!gathering) {
		if (open->absence_excused && open->by_age.length == MOST_AWAITED)
			give_up_oldest(checker, open);
		gathering = g_new(struct gathering, 1);
		*gathering = (struct gathering){.first = *member, .link.data = gathering};
		g_hash_table_add(open->by_instance, gathering);
		g_queue_push_tail_link(&open->by_age, &gathering->link);
	}

	struct weft_collective *first = &gathering->first;
	const char *subject = disagreement(checker, first, member);

	if (!weft_checker_expect(checker, WEFT_CHECK_COLLECTIVES, !subject))
		weft_checker_fault(checker, WEFT_CHECK_COLLECTIVES,
				   "communicator %u, instance %" PRId64
				   ": %s (%s) and %s (%s) disagree on the %s",
				   member->communicator, member->instance,
				   weft_checker_name(checker, first->calls.post_location),
				   call_name(checker, first),
				   weft_checker_name(checker, member->calls.post_location),
				   call_name(checker, member), subject);
	else if (first->root == WEFT_NONE)
		*first = *member;
	if (++gathering->members >= traced)
		forget(open, gathering);
}

/* Unlike a message, a collective is kept for the members that recorded it. */
static bool may_lack_calls(const struct weft_archive *archive)
{
	return !archive->overview->complete || archive->overview->filters ||
	       weft_archive_has_gaps(archive);
}

bool weft_check_collectives(struct weft_checker *checker, GError **error)
{
	const struct weft_archive *archive = checker->archive;
	g_autoptr(GHashTable) by_instance =
		g_hash_table_new_full(hash_gathering, same_gathering, g_free, NULL);
	struct gatherings open = {by_instance, G_QUEUE_INIT, may_lack_calls(archive)};
	g_autofree uint32_t *traced = g_new0(uint32_t, archive->counts[WEFT_COMMUNICATORS] + 1);
	struct weft_cursor *cursor = weft_checker_open(checker, WEFT_COLLECTIVES, 0);

	for (uint32_t i = 0; i < archive->counts[WEFT_MEMBER_RANGES]; i++)
		traced[archive->member_ranges[i].communicator] += archive->member_ranges[i].count;
	for (const struct weft_collective *member; (member = weft_cursor_next(cursor));) {
		checker->counted.collectives++;
		if (member->communicator != WEFT_NONE && member->instance >= 0)
			add_member(checker, &open, member, traced[member->communicator]);
	}
	while (open.by_age.length > 0)
		give_up_oldest(checker, &open);
	return weft_cursor_close(cursor, error);
}
