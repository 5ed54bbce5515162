/* Usage: make_stencil FILE RANKS STEPS. Writes the archive of an imagined run in which each rank
 * computes for a random time, passes a message on and joins a reduction. */
#include "sketch.h"

enum {
	START = 2000000,
	STEP = 100000
};

static void write_rank(struct sketch *sketch, const uint32_t *threads, uint32_t ranks,
		       uint32_t rank, int64_t steps)
{
	struct weft_track_writer track = sketch_track(sketch, threads[rank], NULL);
	uint32_t send = sketch_place(sketch, "MPI_Send", WEFT_NONE);
	uint32_t wait = sketch_place(sketch, "MPI_Wait", WEFT_NONE);
	uint32_t reduce = sketch_place(sketch, "MPI_Allreduce", WEFT_NONE);
	g_autoptr(GRand) random = g_rand_new_with_seed(rank);
	int64_t time = START;

	sketch_span(&track, sketch_place(sketch, "MPI_Init", WEFT_NONE), 0, START);
	for (int64_t step = 0; step < steps; step++, time += STEP) {
		int64_t sent = time + 30000 * rank / ranks + g_rand_int_range(random, 5000, 35000);
		int64_t received = time + 75000 + g_rand_int_range(random, 0, 10000);

		sketch_span(&track, send, sent, sent + g_rand_int_range(random, 1000, 9000));
		sketch_span(&track, wait, sent + 9000, received);
		sketch_span(&track, reduce, received, time + STEP);
		sketch_message(sketch, threads[rank], threads[(rank + 1) % ranks], sent, received);
	}
	weft_track_writer_close(&track, time);
}

int main(int argc, char **argv)
{
	if (argc != 4)
		return 2;

	struct sketch sketch = sketch_begin(argv[1]);
	uint32_t ranks = g_ascii_strtoull(argv[2], NULL, 10);
	int64_t steps = g_ascii_strtoll(argv[3], NULL, 10);
	uint32_t *threads = g_new(uint32_t, ranks);

	for (uint32_t rank = 0; rank < ranks; rank++)
		threads[rank] = sketch_rank(&sketch, rank, 0, START + steps * STEP);
	for (uint32_t rank = 0; rank < ranks; rank++)
		write_rank(&sketch, threads, ranks, rank, steps);
	weft_archive_close(sketch_finish(&sketch));
	g_free(threads);
	return 0;
}
