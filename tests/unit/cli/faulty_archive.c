/* Writes a small run of two ranks with one named fault, for tests/test_check.py. An unknown name
 * gives a sound archive. Usage: faulty_archive PATH FAULT */
#include "archive/message_writer.h"
#include "archive/track_writer.h"

#include <string.h>

enum {
	LIFETIME = 1000
};

static const char *fault;
static struct weft_builder *builder;

static bool is(const char *name)
{
	return strcmp(fault, name) == 0;
}

static uint32_t region_of(const char *name)
{
	struct weft_region region = {.name = weft_builder_text(builder, name), .colour = WEFT_NONE};

	return weft_builder_intern(builder, WEFT_REGIONS, &region);
}

static uint32_t place_of(const char *name)
{
	return weft_builder_intern(builder, WEFT_PLACES,
				   &(struct weft_place){region_of(name), WEFT_NONE});
}

static void add_row(enum weft_table table, uint32_t owner, const void *row, size_t size)
{
	struct weft_stream stream = weft_stream_open(weft_builder_output(builder), table, owner);

	memcpy(weft_stream_reserve(&stream, size), row, size);
	weft_stream_close(&stream);
}

#define ADD_ROW(table, owner, type, ...) add_row(table, owner, &(type){__VA_ARGS__}, sizeof(type))

static void add_call(struct weft_track_writer *writer, int64_t start, int64_t end)
{
	weft_track_enter(writer, start, place_of("call"));
	weft_track_leave(writer, end, 0);
}

/* Span n, for n from 1 to 3, lasts from 100 n to 100 n + 50. Span 0 holds them, and span 4 too. */
static void add_spans(uint32_t index)
{
	struct weft_track_writer writer = weft_track_writer_open(builder, index);

	weft_track_enter(&writer, 10, place_of("main"));
	for (int64_t start = 100; start <= 300; start += 100)
		add_call(&writer, start, start + (is("overlap") && start == 100 ? 110 : 50));
	weft_track_add_folded(&writer, 400, is("outlives-parent") ? 950 : 500, place_of("poll"),
			      is("no-calls") ? 0 : 5, is("idle") ? 101 : 20);
	weft_track_leave(&writer, is("outlives-location") ? LIFETIME + 1 : 900, 0);
	weft_track_writer_close(&writer, LIFETIME);
	writer.track.spans += is("span-count");
	weft_builder_set(builder, WEFT_TRACKS, index, &writer.track);
}

static void add_rank(uint32_t rank)
{
	struct weft_location location = {.start = is("predates-location") ? 20 : 0,
					 .end = LIFETIME,
					 .parent = WEFT_NONE,
					 .kind = WEFT_LOCATION_PROCESS,
					 .rank = rank,
					 .thread = WEFT_NONE};

	weft_builder_add(builder, WEFT_LOCATIONS, &location);
	weft_builder_join(builder, 0, 0, rank, rank);
	add_spans(weft_builder_add(builder, WEFT_TRACKS, &(struct weft_track){.location = rank}));
}

static struct weft_message message_between(int64_t send, int64_t receive)
{
	return (struct weft_message){.send_time = 100 * send,
				     .receive_time = 100 * receive + 50,
				     .send = {send, send, 0, 0},
				     .receive = {receive, receive, 1, 1},
				     .region = WEFT_NONE,
				     .link = WEFT_NONE};
}

static void add_messages(void)
{
	struct weft_message_writer writer =
		weft_message_writer_open(weft_builder_output(builder), 0);
	bool crossed = is("crossed") || is("crossed-partitions");
	struct weft_message first = message_between(1, crossed ? 3 : 1);
	struct weft_message second = message_between(2, is("backwards") ? 1 : 2);

	second.send.post_span = is("no-such-span") ? 99 : is("send-post") ? 3 : 2;
	second.send.done_span -= is("send-done");
	second.receive.post_span += is("receive-post");
	second.receive.done_span += is("receive-done");
	weft_message_write(&writer, &first);
	weft_message_write(&writer, &second);
	weft_message_writer_close(&writer);
	if (is("crossed-partitions"))
		region_of("MPI_Psend_init");
	if (g_str_has_prefix(fault, "lone-send"))
		add_row(WEFT_UNMATCHED_SENDS, 0, &first, sizeof first);
	if (is("lone-receive"))
		add_row(WEFT_UNMATCHED_RECEIVES, 0, &first, sizeof first);
}

static void add_broadcast(void)
{
	struct weft_collective member = {.start = 300,
					 .end = 350,
					 .bytes_sent = 8,
					 .calls = {3, 3, 0, 0},
					 .region = region_of("MPI_Bcast"),
					 .pattern = WEFT_PATTERN_ONE_TO_ALL};
	int64_t span = is("early-collective") ? 2 : 3;

	add_row(WEFT_COLLECTIVES, 0, &member, sizeof member);
	if (g_str_has_prefix(fault, "lone-member"))
		return;
	ADD_ROW(WEFT_COLLECTIVES, 0, struct weft_collective, .start = 100 * span,
		.end = 100 * span + 50, .bytes_received = 8,
		.calls = {span - is("collective-post"), span - is("collective-done"), 1, 1},
		.region = region_of(is("other-call") ? "MPI_Scatter" : "MPI_Bcast_c"),
		.root = is("other-root"),
		.pattern = is("other-pattern") ? WEFT_PATTERN_PREFIX : member.pattern);
}

static void add_extras(void)
{
	struct weft_key key = {.colour = WEFT_NONE};

	ADD_ROW(WEFT_EVENTS, 0, struct weft_event, LIFETIME + is("late-event"), place_of("mark"));
	ADD_ROW(WEFT_SAMPLES, 0, struct weft_sample, .time = LIFETIME + is("late-sample"),
		.key = weft_builder_intern(builder, WEFT_KEYS, &key));
	if (g_str_has_suffix(fault, "-paused"))
		ADD_ROW(WEFT_GAPS, 0, struct weft_gap, 600, 700, WEFT_GAP_PAUSED);
}

/* Past the track writer, so that no total has the span, and no span the total. */
static void add_unsummed_span(void)
{
	uint32_t track = weft_builder_add(builder, WEFT_TRACKS,
					  &(struct weft_track){.spans = 1, .end = 5, .levels = 1});

	ADD_ROW(WEFT_SPANS, track, struct weft_span, .end = 5, .place = place_of("call"),
		.calls = 1);
	ADD_ROW(WEFT_TRACK_TOTALS, track, struct weft_total, .calls = 1, .place = place_of("mark"));
}

/* So few records have no digest or run of their own. */
static void add_false_sums(void)
{
	struct weft_digest digest = {.count = 2};

	if (is("span-digest") || is("time-digest"))
		ADD_ROW(is("span-digest") ? WEFT_SPAN_DIGESTS : WEFT_TIME_DIGESTS, 0,
			struct weft_digest, .last = 4, .count = 2);
	if (is("event-digest"))
		add_row(WEFT_EVENT_DIGESTS, 0, &digest, sizeof digest);
	if (is("message-digest"))
		add_row(WEFT_MESSAGE_DIGESTS, 0, &digest, sizeof digest);
	if (is("run"))
		ADD_ROW(WEFT_RUNS, 0, struct weft_run, .greatest = 1);
	if (is("series"))
		weft_builder_add(builder, WEFT_SERIES, &(struct weft_series){.location = 1});
}

int main(int argc, char **argv)
{
	if (argc != 3 || !(builder = weft_builder_new(argv[1], 1, NULL)))
		return 1;
	fault = argv[2];
	weft_builder_add(builder, WEFT_COMMUNICATORS,
			 &(struct weft_communicator){.parent = WEFT_NONE, .sizes = {2}});
	add_rank(0);
	add_rank(1);
	add_messages();
	add_broadcast();
	add_extras();
	add_false_sums();
	if (is("unsummed"))
		add_unsummed_span();

	struct weft_overview facts = {
		.complete = !g_str_has_suffix(fault, "-killed"),
		.filters = weft_builder_text(
			builder, g_str_has_suffix(fault, "-filtered") ? "not the names X" : NULL)};
	bool finished = weft_builder_finish(builder, facts, NULL);

	weft_builder_free(builder);
	return !finished;
}
