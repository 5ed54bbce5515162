/* Writes a seeded random archive of an MPI run, for round trips through other formats.
 * Usage: random_trace SEED OUT [STEPS [odd]]. "odd" adds what formats tend to stumble over: names
 * with quotes and control characters, equal times, folded and unfinished spans, gaps and unmatched
 * ends. */
#include "archive/message_writer.h"
#include "archive/track_writer.h"

#include <stdio.h>

enum {
	MOST_RANKS = 5,
	DEEPEST = 4,
	USER_PLACES = 6
};

struct thread {
	uint32_t location;
	struct weft_track_writer track;
	struct weft_stream events, samples, span_attributes, event_attributes;
};

struct run {
	struct weft_builder *builder;
	GRand *random;
	bool odd;
	int64_t now;
	uint32_t ranks;
	struct thread threads[MOST_RANKS + 1]; /* each rank's first, and a second of rank 0 */
	uint32_t user_places[USER_PLACES], marks[2], counters[2], keys[3];
	int64_t instances[2];
	struct weft_message_writer messages;
	struct weft_stream collectives;
};

static uint32_t below(struct run *run, uint32_t limit)
{
	return (uint32_t)g_rand_int_range(run->random, 0, (int32_t)limit);
}

static int64_t later(struct run *run)
{
	return run->now +=
	       run->odd && below(run, 4) == 0 ? 0 : 1 + below(run, below(run, 50) ? 900 : 9000000);
}

static weft_text text(struct run *run, const char *words)
{
	return weft_builder_text(run->builder, words);
}

static uint32_t region_of(struct run *run, const char *name, uint32_t colour)
{
	bool mpi = g_str_has_prefix(name, "MPI_");

	return weft_builder_intern(
		run->builder, WEFT_REGIONS,
		&(struct weft_region){text(run, name), 0,
				      mpi ? WEFT_PARADIGM_MPI : WEFT_PARADIGM_USER, colour});
}

static uint32_t place_of(struct run *run, const char *name, uint32_t colour, uint32_t line)
{
	struct weft_site site = {line, WEFT_NONE, text(run, "solve"), text(run, "solver.c"), line};

	return weft_builder_intern(
		run->builder, WEFT_PLACES,
		&(struct weft_place){region_of(run, name, colour),
				     line ? weft_builder_intern(run->builder, WEFT_SITES, &site)
					  : WEFT_NONE});
}

static uint32_t key_of(struct run *run, const char *name, enum weft_value_type type)
{
	return weft_builder_intern(run->builder, WEFT_KEYS,
				   &(struct weft_key){text(run, name), 0, type, WEFT_NONE});
}

static uint32_t add_location(struct run *run, uint32_t parent, enum weft_location_kind kind,
			     uint32_t rank, uint32_t thread)
{
	static const char *const types[] = {[WEFT_LOCATION_HOST] = "host",
					    [WEFT_LOCATION_PROCESS] = "process",
					    [WEFT_LOCATION_THREAD] = "thread"};
	g_autofree char *name =
		kind == WEFT_LOCATION_HOST
			? g_strdup("node")
			: g_strdup_printf("%s %u",
					  kind == WEFT_LOCATION_PROCESS ? "rank" : "thread",
					  kind == WEFT_LOCATION_PROCESS ? rank : thread);

	return weft_builder_add(run->builder, WEFT_LOCATIONS,
				&(struct weft_location){0, 0, parent, kind, text(run, name),
							text(run, types[kind]), 0, rank, thread});
}

static struct thread open_thread(struct run *run, uint32_t process, uint32_t rank, uint32_t number)
{
	struct weft_output *output = weft_builder_output(run->builder);
	uint32_t location = add_location(run, process, WEFT_LOCATION_THREAD, rank, number);
	uint32_t track = weft_builder_add(run->builder, WEFT_TRACKS,
					  &(struct weft_track){.location = location});

	return (struct thread){location,
			       weft_track_writer_open(run->builder, track),
			       weft_stream_open(output, WEFT_EVENTS, location),
			       weft_stream_open(output, WEFT_SAMPLES, location),
			       weft_stream_open(output, WEFT_SPAN_ATTRIBUTES, track),
			       weft_stream_open(output, WEFT_EVENT_ATTRIBUTES, location)};
}

static void define(struct run *run)
{
	static const char *const names[2][USER_PLACES] = {
		{"compute", "halo exchange", "énergie", "solve(int, double)", "io", "step"},
		{"say \"hi\"", "a#b, c", "two\nlines\t\033[0m", "=1+1 <b>&\\", "", " it's % "}};
	uint32_t host = add_location(run, WEFT_NONE, WEFT_LOCATION_HOST, WEFT_NONE, WEFT_NONE);

	/* The second has the ranks in reverse. */
	for (uint32_t i = 0; i < 2; i++)
		weft_builder_add(
			run->builder, WEFT_COMMUNICATORS,
			&(struct weft_communicator){text(run, i ? "reversed" : "MPI_COMM_WORLD"),
						    i ? 0 : WEFT_NONE,
						    {run->ranks}});
	for (uint32_t rank = 0; rank < run->ranks; rank++) {
		uint32_t process = add_location(run, host, WEFT_LOCATION_PROCESS, rank, WEFT_NONE);

		weft_builder_join(run->builder, 0, 0, rank, process);
		weft_builder_join(run->builder, 1, 0, run->ranks - 1 - rank, process);
		run->threads[rank] = open_thread(run, process, rank, 0);
		if (rank == 0)
			run->threads[run->ranks] = open_thread(run, process, rank, 1);
	}
	for (uint32_t i = 0; i < USER_PLACES; i++)
		run->user_places[i] = place_of(run, names[run->odd][i],
					       i == 0 ? 0x33cc66 : WEFT_NONE, i % 2 ? 10 + i : 0);
	for (int i = 0; i < 2; i++) {
		run->marks[i] = place_of(run,
					 i          ? "checkpoint"
					 : run->odd ? "mark \"#1\""
						    : "mark",
					 WEFT_NONE, 0);
		run->counters[i] = key_of(run,
					  i          ? "residual"
					  : run->odd ? "used \"bytes\""
						     : "used bytes",
					  WEFT_VALUE_REAL);
	}
	run->keys[0] = key_of(run, "iteration", WEFT_VALUE_INTEGER);
	run->keys[1] = key_of(run, "weight", WEFT_VALUE_REAL);
	run->keys[2] = key_of(run, "label", WEFT_VALUE_TEXT);
}

static void maybe_attach(struct run *run, struct weft_stream *attributes, int64_t subject)
{
	union weft_value values[] = {{(int64_t)below(run, 2000) - 1000},
				     {.real = below(run, 1000) / 8.0 + 0.0625},
				     {text(run, run->odd ? "a \"b\"\n" : "two words")}};

	for (size_t i = below(run, 8); i < G_N_ELEMENTS(values); i++)
		*weft_stream_add(attributes, struct weft_attribute) =
			(struct weft_attribute){subject, values[i], run->keys[i]};
}

static void act_alone(struct run *run, struct thread *thread)
{
	uint32_t choice = below(run, 7);

	if (choice < 2 && thread->track.depth < DEEPEST) {
		maybe_attach(run, &thread->span_attributes,
			     weft_track_enter(&thread->track, later(run),
					      run->user_places[below(run, USER_PLACES)]));
	} else if (choice < 4 && thread->track.depth > 0) {
		weft_track_leave(&thread->track, later(run), 0);
	} else if (choice == 4) {
		maybe_attach(run, &thread->event_attributes,
			     thread->events.number + thread->events.used);
		*weft_stream_add(&thread->events, struct weft_event) =
			(struct weft_event){later(run), run->marks[below(run, 2)]};
	} else if (choice == 5 && run->odd) {
		int64_t start = later(run);

		weft_track_add_folded(&thread->track, start, run->now += 100,
				      place_of(run, "MPI_Test", WEFT_NONE, 30), 2 + below(run, 9),
				      40);
	} else {
		int64_t time = ++run->now;

		*weft_stream_add(&thread->samples, struct weft_sample) =
			(struct weft_sample){time,
					     {.real = g_rand_double_range(run->random, -1e6, 1e6)},
					     run->counters[below(run, 2)]};
	}
}

/* Makes a whole call. */
static int64_t call(struct run *run, struct thread *thread, const char *name, int64_t *start,
		    int64_t *end)
{
	int64_t span = weft_track_enter(&thread->track, *start = later(run),
					place_of(run, name, WEFT_NONE, 40));

	weft_track_leave(&thread->track, *end = later(run), 0);
	return span;
}

/* Two receives that are posted together complete in the opposite order. */
static void exchange(struct run *run)
{
	struct thread *from = &run->threads[below(run, run->ranks)],
		      *to = &run->threads[below(run, run->ranks)];
	int count = 1 + (int)below(run, 2);
	bool immediate = below(run, 2);
	struct weft_message messages[2] = {
		{.send = {.post_location = from->location, .done_location = from->location},
		 .receive = {.post_location = to->location, .done_location = to->location},
		 .communicator = below(run, 2),
		 .tag = (int32_t)below(run, 3),
		 .region = WEFT_NONE,
		 .link = WEFT_NONE}};
	int64_t unused;

	messages[1] = messages[0];
	for (struct weft_message *message = messages; message < messages + count; message++) {
		message->bytes = below(run, 1 << below(run, 24));
		if (count > 1)
			message->receive.post_span = call(run, to, "MPI_Irecv", &unused, &unused);
		message->send.post_span = message->send.done_span =
			call(run, from, immediate ? "MPI_Isend" : "MPI_Send", &message->send_time,
			     &unused);
	}
	for (int i = count - 1; i >= 0; i--) {
		messages[i].receive.done_span = call(run, to, count > 1 ? "MPI_Wait" : "MPI_Recv",
						     &unused, &messages[i].receive_time);
		if (count == 1)
			messages[i].receive.post_span = messages[i].receive.done_span;
		if (immediate)
			messages[i].send.done_span = call(run, from, "MPI_Wait", &unused, &unused);
	}
	for (int i = 0; i < count; i++)
		weft_message_write(&run->messages, &messages[i]);
}

static void collective(struct run *run)
{
	static const char *const names[] = {"MPI_Barrier", "MPI_Bcast", "MPI_Reduce",
					    "MPI_Allreduce"};
	uint32_t pattern = below(run, 4), communicator = below(run, 2),
		 root = below(run, run->ranks);
	bool rooted = pattern == WEFT_PATTERN_ONE_TO_ALL || pattern == WEFT_PATTERN_ALL_TO_ONE;
	int64_t bytes = pattern == WEFT_PATTERN_BARRIER ? 0 : 8 * (1 + below(run, 99));
	struct weft_collective members[MOST_RANKS];

	for (uint32_t rank = 0; rank < run->ranks; rank++) {
		struct thread *thread = &run->threads[rank];
		bool is_root = root == (communicator ? run->ranks - 1 - rank : rank);
		int64_t start = later(run),
			span = weft_track_enter(&thread->track, start,
						place_of(run, names[pattern], WEFT_NONE, 50));

		members[rank] = (struct weft_collective){
			.start = start,
			.instance = run->instances[communicator],
			.bytes_sent = pattern == WEFT_PATTERN_ONE_TO_ALL && !is_root ? 0 : bytes,
			.bytes_received = rooted && is_root == (pattern == WEFT_PATTERN_ONE_TO_ALL)
						  ? 0
						  : bytes,
			.calls = {span, span, thread->location, thread->location},
			.region = region_of(run, names[pattern], WEFT_NONE),
			.communicator = communicator,
			.root = rooted ? root : WEFT_NONE,
			.pattern = pattern};
	}
	run->instances[communicator]++;
	for (uint32_t rank = 0; rank < run->ranks; rank++) {
		weft_track_leave(&run->threads[rank].track, members[rank].end = later(run), 0);
		*weft_stream_add(&run->collectives, struct weft_collective) = members[rank];
	}
}

/* A send and a receive with tags of their own, and a pause. */
static void leave_loose_ends(struct run *run)
{
	struct weft_output *output = weft_builder_output(run->builder);
	struct thread *thread = &run->threads[0];
	uint32_t peer = run->threads[1].location - 1;
	struct weft_stream gaps = weft_stream_open(output, WEFT_GAPS, thread->location - 1);

	for (int receives = 0; receives < 2; receives++) {
		struct weft_stream ends = weft_stream_open(
			output, receives ? WEFT_UNMATCHED_RECEIVES : WEFT_UNMATCHED_SENDS, 0);
		int64_t times[2], span = call(run, thread, receives ? "MPI_Recv" : "MPI_Send",
					      &times[0], &times[1]);
		struct weft_calls sides[] = {{span, span, thread->location, thread->location},
					     {WEFT_NO_SPAN, WEFT_NO_SPAN, peer, peer}};

		*weft_stream_add(&ends, struct weft_message) =
			(struct weft_message){times[receives], times[receives],  4,
					      sides[receives], sides[!receives], 0,
					      90 + receives,   WEFT_NONE,        WEFT_NONE};
		weft_stream_close(&ends);
	}
	*weft_stream_add(&gaps, struct weft_gap) =
		(struct weft_gap){run->now, run->now + 500, WEFT_GAP_PAUSED};
	run->now += 500;
	weft_stream_close(&gaps);
}

static void close_threads(struct run *run)
{
	for (uint32_t i = 0; i <= run->ranks; i++)
		while (!run->odd && run->threads[i].track.depth > 0)
			weft_track_leave(&run->threads[i].track, later(run), 0);
	for (struct thread *thread = run->threads; thread <= run->threads + run->ranks; thread++) {
		weft_track_writer_close(&thread->track, run->now);
		weft_stream_close(&thread->events);
		weft_stream_close(&thread->samples);
		weft_stream_close(&thread->span_attributes);
		weft_stream_close(&thread->event_attributes);
		weft_builder_stretch(run->builder, thread->location, run->now);
	}
}

int main(int argc, char **argv)
{
	if (argc < 3)
		return 2;

	g_autoptr(GError) error = NULL;
	g_autoptr(GRand) random =
		g_rand_new_with_seed((guint32)g_ascii_strtoull(argv[1], NULL, 10));
	struct run run = {
		.builder = weft_builder_new(argv[2], 1, &error), .random = random, .odd = argc > 4};

	if (!run.builder)
		g_error("%s", error->message);
	run.ranks = 2 + below(&run, MOST_RANKS - 1);
	run.messages = weft_message_writer_open(weft_builder_output(run.builder), 0);
	run.collectives = weft_stream_open(weft_builder_output(run.builder), WEFT_COLLECTIVES, 0);
	define(&run);
	for (int64_t steps = argc > 3 ? g_ascii_strtoll(argv[3], NULL, 10) : 300; steps > 0;
	     steps--) {
		uint32_t choice = below(&run, 12);

		if (choice == 0)
			collective(&run);
		else if (choice < 4)
			exchange(&run);
		else
			act_alone(&run, &run.threads[below(&run, run.ranks + 1)]);
	}
	if (run.odd)
		leave_loose_ends(&run);
	close_threads(&run);
	weft_message_writer_close(&run.messages);
	weft_stream_close(&run.collectives);
	if (!weft_builder_finish(run.builder,
				 (struct weft_overview){.format = text(&run, "weft"),
							.command = text(&run, "random"),
							.complete = !run.odd},
				 &error))
		g_error("%s", error->message);
	weft_builder_free(run.builder);
	return 0;
}
