/* Writes the archive of an imagined MPI run: a halo exchange on a torus, and a reduction every few
 * steps. With `nested`, user regions surround the calls, and there are a counter and marks.
 * Usage: make_run FILE RANKS SPANS [nested] */
#include "archive/parallel.h"
#include "archive/post.h"
#include "archive/track_writer.h"

#include <math.h>
#include <stdio.h>

enum {
	RANKS_PER_HOST = 32,
	NEIGHBOURS = 4,
	STEPS_PER_REDUCTION = 4,
	STEPS_PER_MARK = 100,
	MPI_SPANS_PER_STEP = 2 * NEIGHBOURS + 1,
	USER_SPANS_PER_STEP = 5,
	INIT_NS = 1000000,
	COMPUTE_NS = 40000,
	CALL_NS = 700, /* the most that it takes to post a request */
	POSTING_NS = 2 * NEIGHBOURS * CALL_NS,
	LATENCY_NS = 1500,
};

enum place {
	INIT,
	FINALIZE,
	IRECV,
	ISEND,
	WAITALL,
	ALLREDUCE,
	CHECKPOINT,
	USER_MAIN,
	USER_STEP,
	USER_COMPUTE,
	USER_FORCES,
	USER_INTEGRATE,
	USER_EXCHANGE,
	MARK,
	PLACES,
};

static const struct {
	const char *name, *caller;
} calls[PLACES] = {{"MPI_Init", "main"},
		   {"MPI_Finalize", "main"},
		   {"MPI_Irecv", "exchange"},
		   {"MPI_Isend", "exchange"},
		   {"MPI_Waitall", "exchange"},
		   {"MPI_Allreduce", "step"},
		   {"MPI_File_write", "step"},
		   {"main", "main"},
		   {"step", "main"},
		   {"compute", "step"},
		   {"forces", "compute"},
		   {"integrate", "compute"},
		   {"exchange", "step"},
		   {"output", "step"}};

struct run {
	struct weft_builder *builder;
	uint32_t ranks, steps, width; /* of the torus */
	bool nested;
	int64_t *posting; /* by rank and step: when the exchange begins */
	int64_t *reduced; /* by step: when the last rank has joined the reduction */
	int64_t end;
	uint32_t places[PLACES], regions[PLACES], world, residual;
};

struct rank {
	const struct run *run;
	uint32_t number, thread;
	struct weft_track_writer track;
	struct weft_post post;
	struct weft_stream collectives, samples, events;
};

/* From 0 to below `limit`, and the same whoever asks. */
static int64_t noise(uint32_t rank, uint32_t step, uint32_t purpose, int64_t limit)
{
	uint64_t bits = (step * (UINT64_C(1) << 32) + rank) * 0x9E3779B97F4A7C15U + purpose;

	bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
	bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
	return (int64_t)((bits >> 32) * (uint64_t)limit >> 32);
}

/* Sides 0 and 1 face each other, as do 2 and 3. */
static uint32_t neighbour(const struct run *run, uint32_t rank, uint32_t side)
{
	uint32_t distance = side < 2 ? 1 : run->width;

	return (rank + (side % 2 ? distance : run->ranks - distance)) % run->ranks;
}

static int64_t message_bytes(uint32_t sender, uint32_t step, uint32_t side)
{
	return (side < 2 ? 512 : 8192) + 8 * noise(sender, step / 20, side, side < 2 ? 64 : 1024);
}

static int64_t posting(const struct run *run, uint32_t rank, uint32_t step)
{
	return run->posting[(size_t)rank * run->steps + step];
}

static int64_t exchanged(const struct run *run, uint32_t rank, uint32_t step)
{
	int64_t last = posting(run, rank, step);

	for (uint32_t side = 0; side < NEIGHBOURS; side++)
		last = MAX(last, posting(run, neighbour(run, rank, side), step) + LATENCY_NS);
	return last + POSTING_NS + 200 + noise(rank, step, WAITALL, 1500);
}

static bool reduces(uint32_t step)
{
	return step % STEPS_PER_REDUCTION == STEPS_PER_REDUCTION - 1;
}

static int64_t step_end(const struct run *run, uint32_t rank, uint32_t step)
{
	return reduces(step)
		       ? run->reduced[step] + 2 * LATENCY_NS + noise(rank, step, ALLREDUCE, 2000)
		       : exchanged(run, rank, step);
}

/* One rank writes a checkpoint, once, for about a hundredth of the run. */
static int64_t checkpoint_ns(const struct run *run, uint32_t rank, uint32_t step)
{
	return rank == run->ranks / 3 && step == run->steps / 8 * 5
		       ? (int64_t)run->steps * COMPUTE_NS / 50
		       : 0;
}

/* A crest of extra work travels across the ranks, and grows as it goes. */
static int64_t compute_ns(const struct run *run, uint32_t rank, uint32_t step)
{
	double progress = (double)step / run->steps;
	double crest = MAX(0, sin(2 * G_PI * ((double)rank / run->ranks - 1.5 * progress)));

	return (int64_t)(COMPUTE_NS * (1 + crest * crest * (0.2 + progress))) +
	       noise(rank, step, USER_COMPUTE, COMPUTE_NS / 4);
}

static void simulate(struct run *run)
{
	for (uint32_t step = 0; step < run->steps; step++) {
		for (uint32_t rank = 0; rank < run->ranks; rank++)
			run->posting[(size_t)rank * run->steps + step] =
				(step ? step_end(run, rank, step - 1) : INIT_NS) +
				checkpoint_ns(run, rank, step) + compute_ns(run, rank, step);
		for (uint32_t rank = 0; reduces(step) && rank < run->ranks; rank++)
			run->reduced[step] = MAX(run->reduced[step], exchanged(run, rank, step));
	}
	for (uint32_t rank = 0; rank < run->ranks; rank++)
		run->end = MAX(run->end, step_end(run, rank, run->steps - 1) + INIT_NS / 10);
}

static int64_t call(struct rank *rank, enum place place, int64_t start, int64_t end)
{
	int64_t number = weft_track_enter(&rank->track, start, rank->run->places[place]);

	weft_track_leave(&rank->track, end, 0);
	return number;
}

static void enter(struct rank *rank, enum place place, int64_t time)
{
	if (rank->run->nested)
		weft_track_enter(&rank->track, time, rank->run->places[place]);
}

static void leave(struct rank *rank, int64_t time)
{
	if (rank->run->nested)
		weft_track_leave(&rank->track, time, 0);
}

static void compute(struct rank *rank, uint32_t step, int64_t start)
{
	int64_t end = posting(rank->run, rank->number, step) - 50;
	int64_t middle = end - COMPUTE_NS / 5 - noise(rank->number, step, USER_FORCES, 4000);

	enter(rank, USER_COMPUTE, start + 40);
	enter(rank, USER_FORCES, start + 100 + noise(rank->number, step, USER_STEP, 2000));
	leave(rank, middle);
	enter(rank, USER_INTEGRATE, middle + 30);
	leave(rank, end - 300);
	leave(rank, end);
}

static void exchange(struct rank *rank, uint32_t step)
{
	const struct run *run = rank->run;
	int64_t now = posting(run, rank->number, step), done = exchanged(run, rank->number, step);

	enter(rank, USER_EXCHANGE, now);
	for (uint32_t i = 0; i < 2 * NEIGHBOURS; i++) {
		bool sends = i >= NEIGHBOURS;
		uint32_t side = i % NEIGHBOURS, peer = neighbour(run, rank->number, side ^ !sends);
		uint32_t sender = sends ? rank->number : peer;
		int64_t start = now + 20 + noise(rank->number, step, PLACES + i, 60);
		weft_ticket ticket;

		now = start + 100 + noise(rank->number, step, 2 * PLACES + i, sends ? 500 : 150);

		int64_t span = call(rank, sends ? ISEND : IRECV, start, now);

		*weft_post_add(&rank->post, &ticket) = (struct weft_end){
			.time = sends ? start : done,
			.bytes = message_bytes(sender, step, side),
			.calls = {span, span + 2 * NEIGHBOURS - i, rank->thread, rank->thread},
			.channel = {run->world, WEFT_ADDRESS(0, sender),
				    WEFT_ADDRESS(0, sends ? peer : rank->number), (int32_t)side, 0},
			.flags = sends ? 0 : WEFT_END_RECEIVE};
		weft_post_settle(&rank->post, ticket);
	}
	call(rank, WAITALL, now + 30, done);
	leave(rank, done);
}

static void reduce(struct rank *rank, uint32_t step, int64_t end)
{
	const struct run *run = rank->run;
	int64_t start = exchanged(run, rank->number, step) + 100;
	int64_t span = call(rank, ALLREDUCE, start, end);

	*weft_stream_add(&rank->collectives, struct weft_collective) =
		(struct weft_collective){.start = start,
					 .end = end,
					 .instance = step / STEPS_PER_REDUCTION,
					 .bytes_sent = sizeof(double),
					 .bytes_received = sizeof(double),
					 .calls = {span, span, rank->thread, rank->thread},
					 .region = run->regions[ALLREDUCE],
					 .communicator = run->world,
					 .root = WEFT_NONE,
					 .pattern = WEFT_PATTERN_ALL_TO_ALL};
	if (run->nested)
		*weft_stream_add(&rank->samples, struct weft_sample) = (struct weft_sample){
			end,
			{.real = exp(-4.0 * step / run->steps) *
				 (double)(900 + noise(rank->number, step, MARK, 200))},
			run->residual};
}

static void take_step(struct rank *rank, uint32_t step)
{
	const struct run *run = rank->run;
	int64_t start = step ? step_end(run, rank->number, step - 1) : INIT_NS;
	int64_t end = step_end(run, rank->number, step);
	int64_t checkpoint = checkpoint_ns(run, rank->number, step);

	enter(rank, USER_STEP, start + 20);
	if (checkpoint)
		call(rank, CHECKPOINT, start + 20, start + 20 + checkpoint);
	compute(rank, step, start + checkpoint);
	exchange(rank, step);
	if (reduces(step))
		reduce(rank, step, end);
	if (run->nested && step % STEPS_PER_MARK == STEPS_PER_MARK / 10)
		*weft_stream_add(&rank->events, struct weft_event) =
			(struct weft_event){end, run->places[MARK]};
	leave(rank, end);
}

static bool write_rank(void *context, uint32_t number, G_GNUC_UNUSED GError **error)
{
	const struct run *run = context;
	struct weft_output *output = weft_builder_output(run->builder);
	struct rank rank = {.run = run,
			    .number = number,
			    .track = weft_track_writer_open(run->builder, number),
			    .post = weft_post_open(weft_builder_spool(run->builder)),
			    .collectives = weft_stream_open(output, WEFT_COLLECTIVES, 0)};

	rank.thread = rank.track.track.location;
	rank.samples = weft_stream_open(output, WEFT_SAMPLES, rank.thread);
	rank.events = weft_stream_open(output, WEFT_EVENTS, rank.thread);
	enter(&rank, USER_MAIN, 0);
	call(&rank, INIT, noise(number, 0, INIT, INIT_NS / 10), INIT_NS);
	for (uint32_t step = 0; step < run->steps; step++)
		take_step(&rank, step);
	call(&rank, FINALIZE, step_end(run, number, run->steps - 1), run->end);
	leave(&rank, run->end);
	weft_track_writer_close(&rank.track, run->end);
	weft_post_close(&rank.post);
	weft_stream_close(&rank.collectives);
	weft_stream_close(&rank.samples);
	weft_stream_close(&rank.events);
	return true;
}

static void define_names(struct run *run)
{
	struct weft_builder *builder = run->builder;

	for (uint32_t i = 0; i < (run->nested ? PLACES : USER_MAIN); i++) {
		struct weft_region region = {.name = weft_builder_text(builder, calls[i].name),
					     .paradigm = i < USER_MAIN ? WEFT_PARADIGM_MPI
								       : WEFT_PARADIGM_USER,
					     .colour = WEFT_NONE};
		struct weft_site site = {0x1000 + 64 * i, WEFT_NONE,
					 weft_builder_text(builder, calls[i].caller),
					 weft_builder_text(builder, "halo.c"), 20 + 7 * i};
		struct weft_place place = {weft_builder_add(builder, WEFT_REGIONS, &region),
					   weft_builder_add(builder, WEFT_SITES, &site)};

		run->regions[i] = place.region;
		run->places[i] = weft_builder_add(builder, WEFT_PLACES, &place);
	}
	run->world = weft_builder_add(
		builder, WEFT_COMMUNICATORS,
		&(struct weft_communicator){
			weft_builder_text(builder, "MPI_COMM_WORLD"), WEFT_NONE, {run->ranks, 0}});
	if (run->nested)
		run->residual =
			weft_builder_add(builder, WEFT_KEYS,
					 &(struct weft_key){weft_builder_text(builder, "residual"),
							    0, WEFT_VALUE_REAL, WEFT_NONE});
}

static uint32_t add_location(const struct run *run, uint32_t parent, enum weft_location_kind kind,
			     uint32_t rank)
{
	g_autofree char *name = kind == WEFT_LOCATION_HOST
					? g_strdup_printf("node%u", rank / RANKS_PER_HOST)
				: kind == WEFT_LOCATION_PROCESS ? g_strdup_printf("rank %u", rank)
								: g_strdup("thread 0");

	return weft_builder_add(
		run->builder, WEFT_LOCATIONS,
		&(struct weft_location){.end = run->end,
					.parent = parent,
					.kind = kind,
					.name = weft_builder_text(run->builder, name),
					.rank = kind == WEFT_LOCATION_HOST ? WEFT_NONE : rank,
					.thread = kind == WEFT_LOCATION_THREAD ? 0 : WEFT_NONE});
}

static void define_ranks(const struct run *run)
{
	for (uint32_t rank = 0, host = 0; rank < run->ranks; rank++) {
		if (rank % RANKS_PER_HOST == 0)
			host = add_location(run, WEFT_NONE, WEFT_LOCATION_HOST, rank);

		uint32_t process = add_location(run, host, WEFT_LOCATION_PROCESS, rank);
		uint32_t thread = add_location(run, process, WEFT_LOCATION_THREAD, rank);

		weft_builder_join(run->builder, run->world, 0, rank, process);
		weft_builder_add(run->builder, WEFT_TRACKS,
				 &(struct weft_track){.location = thread});
	}
}

static bool write_run(struct run *run, GError **error)
{
	g_autofree int64_t *postings = g_new(int64_t, (size_t)run->ranks * run->steps);
	g_autofree int64_t *reductions = g_new0(int64_t, run->steps);

	run->posting = postings;
	run->reduced = reductions;
	simulate(run);
	define_names(run);
	define_ranks(run);
	return weft_parallel_for(run->ranks, write_rank, run, error) &&
	       weft_builder_finish(
		       run->builder,
		       (struct weft_overview){.format = weft_builder_text(run->builder, "weft"),
					      .command = weft_builder_text(run->builder, "./halo"),
					      .complete = true},
		       error);
}

int main(int argc, char **argv)
{
	struct run run = {.nested = argc == 5 && strcmp(argv[4], "nested") == 0};
	g_autoptr(GError) error = NULL;
	guint64 ranks, spans;

	if (argc != 4 + run.nested ||
	    !g_ascii_string_to_unsigned(argv[2], 10, 1, 1000000, &ranks, NULL) ||
	    !g_ascii_string_to_unsigned(argv[3], 10, 1, G_MAXUINT32, &spans, NULL)) {
		fputs("usage: make_run FILE RANKS SPANS [nested]\n", stderr);
		return 2;
	}
	run.ranks = (uint32_t)ranks;
	run.width = (uint32_t)sqrt(run.ranks);
	run.steps = (uint32_t)ceil((double)spans / run.ranks /
				   (MPI_SPANS_PER_STEP + run.nested * USER_SPANS_PER_STEP +
				    1.0 / STEPS_PER_REDUCTION));
	run.builder = weft_builder_new(argv[1], 1, &error);
	if (!run.builder || !write_run(&run, &error))
		fprintf(stderr, "make_run: %s\n", error->message);
	g_clear_pointer(&run.builder, weft_builder_free);
	return error != NULL;
}
