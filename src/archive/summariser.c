#include "archive/summariser.h"

#include "archive/pyramid_writer.h"
#include "archive/stream.h"
#include "archive/tally.h"

/* Its tables are as long as the list of places, so it is reused from track to track. */
struct desk {
	struct weft_tally *tally;
	struct weft_pyramid_writer *pyramid;
};

struct weft_summariser {
	const struct weft_archive *draft;
	struct weft_output *output;
	uint32_t spans_per_bin;
	GAsyncQueue *desks;
	GMutex lock;
	struct weft_total *run_totals; /* by place */
};

static void free_desk(void *pointer)
{
	struct desk *desk = pointer;

	weft_tally_free(desk->tally);
	weft_pyramid_writer_free(desk->pyramid);
	g_free(desk);
}

struct weft_summariser *weft_summariser_new(const struct weft_archive *draft,
					    struct weft_output *output, uint32_t spans_per_bin)
{
	struct weft_summariser *summariser = g_new(struct weft_summariser, 1);

	*summariser = (struct weft_summariser){
		.draft = draft,
		.output = output,
		.spans_per_bin = spans_per_bin,
		.desks = g_async_queue_new_full(free_desk),
		.run_totals = g_new0(struct weft_total, draft->counts[WEFT_PLACES])};
	g_mutex_init(&summariser->lock);
	return summariser;
}

static struct desk *take_desk(struct weft_summariser *summariser)
{
	struct desk *desk = g_async_queue_try_pop(summariser->desks);

	if (!desk) {
		desk = g_new(struct desk, 1);
		desk->tally = weft_tally_new(summariser->draft);
		desk->pyramid = weft_pyramid_writer_new(summariser->output,
							summariser->draft->counts[WEFT_REGIONS],
							summariser->spans_per_bin);
	}
	return desk;
}

static void write_totals(struct weft_summariser *summariser, uint32_t track, const GArray *totals)
{
	struct weft_stream rows = weft_stream_open(summariser->output, WEFT_TRACK_TOTALS, track);

	g_mutex_lock(&summariser->lock);
	for (guint i = 0; i < totals->len; i++) {
		const struct weft_total *total = &g_array_index(totals, struct weft_total, i);
		struct weft_total *sum = &summariser->run_totals[total->place];

		*weft_stream_add(&rows, struct weft_total) = *total;
		sum->place = total->place;
		sum->calls += total->calls;
		sum->inclusive += total->inclusive;
		sum->region_inclusive += total->region_inclusive;
		sum->exclusive += total->exclusive;
	}
	g_mutex_unlock(&summariser->lock);
	weft_stream_close(&rows);
}

bool weft_summariser_run(struct weft_summariser *summariser, uint32_t track, GError **error)
{
	g_auto(weft_span_reader_t) reader = weft_span_reader_open(summariser->draft, track);
	struct desk *desk = take_desk(summariser);

	for (uint32_t block = 0; block < reader.blocks.count; block++) {
		if (!weft_span_reader_load(&reader, block, error)) {
			free_desk(desk);
			return false;
		}
		weft_tally_add(desk->tally, reader.spans, reader.count);
		weft_pyramid_writer_add(desk->pyramid, &reader, block);
	}

	g_autoptr(GArray) totals = weft_tally_take(desk->tally);

	g_async_queue_push(summariser->desks, desk);
	write_totals(summariser, track, totals);
	return true;
}

int64_t weft_summariser_finish(struct weft_summariser *summariser)
{
	struct weft_stream rows = weft_stream_open(summariser->output, WEFT_RUN_TOTALS, 0);
	int64_t calls = 0;

	for (uint32_t place = 0; place < summariser->draft->counts[WEFT_PLACES]; place++) {
		if (summariser->run_totals[place].calls > 0)
			*weft_stream_add(&rows, struct weft_total) = summariser->run_totals[place];
		calls += summariser->run_totals[place].calls;
	}
	weft_stream_close(&rows);
	g_async_queue_unref(summariser->desks);
	g_mutex_clear(&summariser->lock);
	g_free(summariser->run_totals);
	g_free(summariser);
	return calls;
}
