/* The calls that messages and collectives name must exist, and fit their times. */
#include "analysis/check/checker.h"

#include "analysis/calls.h"

/* The call must have been open at some time from `from` to `to`. */
struct reference {
	const char *role;
	uint32_t location;
	int64_t span;
	int64_t from, to;
};

/* By a hash, since threads may lie at any stride among the locations. */
static bool owns(const struct weft_checker *checker, uint32_t location)
{
	return (uint64_t)(location * 2654435761U) * checker->parts >> 32 == checker->part;
}

static bool check_reference(struct weft_checker *checker, struct weft_call_finder *finder,
			    struct reference call, GError **error)
{
	const void *found;

	if (call.span == WEFT_NO_SPAN || !owns(checker, call.location))
		return true;
	if (!weft_call_find(finder, call.location, call.span, &found, error))
		return false;

	const int64_t *times = found;

	if (!weft_checker_expect(checker, WEFT_CHECK_CALLS,
				 times && times[0] <= call.to && times[1] >= call.from))
		weft_checker_fault(checker, WEFT_CHECK_CALLS,
				   "%s: span %" PRId64 " is said to %s at %" PRId64 " ns, but %s",
				   weft_checker_name(checker, call.location), call.span, call.role,
				   call.from == WEFT_EARLIEST ? call.to : call.from,
				   times ? "its times do not allow that" : "does not exist");
	return true;
}

static bool check_send(struct weft_checker *checker, struct weft_call_finder *finder,
		       const struct weft_message *message, GError **error)
{
	const struct weft_calls *calls = &message->send;
	int64_t time = message->send_time;

	return check_reference(checker, finder,
			       (struct reference){"post a send", calls->post_location,
						  calls->post_span, time, time},
			       error) &&
	       check_reference(checker, finder,
			       (struct reference){"complete a send that began",
						  calls->done_location, calls->done_span, time,
						  WEFT_LATEST},
			       error);
}

static bool check_receive(struct weft_checker *checker, struct weft_call_finder *finder,
			  const struct weft_message *message, GError **error)
{
	const struct weft_calls *calls = &message->receive;
	int64_t time = message->receive_time;

	return check_reference(checker, finder,
			       (struct reference){"post a receive that ended", calls->post_location,
						  calls->post_span, WEFT_EARLIEST, time},
			       error) &&
	       check_reference(checker, finder,
			       (struct reference){"complete a receive", calls->done_location,
						  calls->done_span, time, time},
			       error);
}

static bool check_collective(struct weft_checker *checker, struct weft_call_finder *finder,
			     const struct weft_collective *member, GError **error)
{
	const struct weft_calls *calls = &member->calls;

	return check_reference(checker, finder,
			       (struct reference){"begin a collective", calls->post_location,
						  calls->post_span, member->start, member->start},
			       error) &&
	       check_reference(checker, finder,
			       (struct reference){"complete a collective", calls->done_location,
						  calls->done_span, member->end, member->end},
			       error);
}

static bool check_table(struct weft_checker *checker, struct weft_call_finder *finder,
			enum weft_table table, GError **error)
{
	struct weft_cursor *cursor = weft_checker_open(checker, table, 0);
	bool sound = true;

	for (const void *row; sound && (row = weft_cursor_next(cursor));)
		if (table == WEFT_COLLECTIVES)
			sound = check_collective(checker, finder, row, error);
		else
			sound = (table == WEFT_UNMATCHED_RECEIVES ||
				 check_send(checker, finder, row, error)) &&
				(table == WEFT_UNMATCHED_SENDS ||
				 check_receive(checker, finder, row, error));
	return weft_cursor_close(cursor, sound ? error : NULL) && sound;
}

bool weft_check_calls(struct weft_checker *checker, GError **error)
{
	static const enum weft_table tables[] = {WEFT_MESSAGES, WEFT_UNMATCHED_SENDS,
						 WEFT_UNMATCHED_RECEIVES, WEFT_COLLECTIVES};
	struct weft_call_finder *finder = weft_call_finder_new(checker->archive, WEFT_CALL_TIMES);
	bool sound = true;

	for (size_t i = 0; sound && i < G_N_ELEMENTS(tables); i++)
		sound = check_table(checker, finder, tables[i], error);
	weft_call_finder_free(finder);
	return sound;
}
