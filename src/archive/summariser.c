#include "archive/summariser.h"

#include "archive/digester.h"
#include "archive/pyramid_writer.h"
#include "archive/stream.h"
#include "archive/tally.h"

/* Its tables are as long as the list of places, so it is reused from block to block. */
struct desk {
	GArray *places; /* a copy, which needs no lock */
	GArray *bin_ns, *bin_regions;
	struct weft_tally *tally;
};

struct weft_summariser {
	struct weft_builder *builder;
	int64_t tick_ns;
	GAsyncQueue *desks;
	GMutex lock; /* over the rest, and the tracks' turns */
	GCond turn_over;
	uint32_t spans_per_bin; /* 0 until first needed */
	int64_t run_ns; /* in any span, which bounds every total; -1 once that has overflowed */
	GHashTable *run_totals;
};

struct weft_track_sums {
	struct weft_summariser *summariser;
	uint32_t track;
	uint64_t turns_given, turn;
	GHashTable *totals;
	struct weft_digester *times, *lengths;
	struct weft_pyramid_writer *pyramid;
};

struct job {
	struct weft_sequel sequel;
	struct weft_track_sums *sums;
	uint64_t turn;
	GArray *ancestors;
	int64_t to;
	bool is_last;
};

static void free_desk(void *pointer)
{
	struct desk *desk = pointer;

	g_array_unref(desk->places);
	g_array_unref(desk->bin_ns);
	g_array_unref(desk->bin_regions);
	weft_tally_free(desk->tally);
	g_free(desk);
}

struct weft_summariser *weft_summariser_new(struct weft_builder *builder, int64_t tick_ns)
{
	struct weft_summariser *summariser = g_new(struct weft_summariser, 1);

	*summariser = (struct weft_summariser){.builder = builder,
					       .tick_ns = tick_ns,
					       .desks = g_async_queue_new_full(free_desk),
					       .run_totals = weft_totals_new()};
	g_mutex_init(&summariser->lock);
	g_cond_init(&summariser->turn_over);
	return summariser;
}

void weft_summariser_free(struct weft_summariser *summariser)
{
	g_async_queue_unref(summariser->desks);
	g_hash_table_unref(summariser->run_totals);
	g_mutex_clear(&summariser->lock);
	g_cond_clear(&summariser->turn_over);
	g_free(summariser);
}

static uint32_t spans_per_bin(struct weft_summariser *summariser)
{
	g_autoptr(GMutexLocker) held G_GNUC_UNUSED = g_mutex_locker_new(&summariser->lock);

	if (!summariser->spans_per_bin) {
		uint32_t tracks = weft_builder_count(summariser->builder, WEFT_TRACKS);

		summariser->spans_per_bin = weft_pyramid_spans_per_bin(tracks);
	}
	return summariser->spans_per_bin;
}

static struct desk *take_desk(struct weft_summariser *summariser)
{
	struct desk *desk = g_async_queue_try_pop(summariser->desks);
	uint32_t places = weft_builder_count(summariser->builder, WEFT_PLACES);
	uint32_t regions = weft_builder_count(summariser->builder, WEFT_REGIONS);

	if (!desk) {
		desk = g_new(struct desk, 1);
		*desk = (struct desk){g_array_new(FALSE, FALSE, sizeof(struct weft_place)),
				      g_array_new(FALSE, TRUE, sizeof(int64_t)),
				      g_array_new(FALSE, FALSE, sizeof(uint32_t)),
				      weft_tally_new()};
	}
	for (struct weft_place place; desk->places->len < places;) {
		weft_builder_get(summariser->builder, WEFT_PLACES, desk->places->len, &place);
		g_array_append_val(desk->places, place);
	}
	g_array_set_size(desk->bin_ns, regions);
	g_array_set_size(desk->bin_regions, regions);
	weft_tally_grow(desk->tally, places, regions);
	return desk;
}

/* Returns the number of calls. */
static int64_t write_totals(struct weft_summariser *summariser, enum weft_table table,
			    uint32_t owner, GHashTable *totals)
{
	struct weft_stream rows =
		weft_stream_open(weft_builder_output(summariser->builder), table, owner);
	g_autoptr(GArray) list = weft_totals_list(totals);
	int64_t calls = 0;

	for (guint i = 0; i < list->len; i++) {
		const struct weft_total *total = &g_array_index(list, struct weft_total, i);

		*weft_stream_add(&rows, struct weft_total) = *total;
		calls += total->calls;
	}
	weft_stream_close(&rows);
	return calls;
}

bool weft_summariser_finish(struct weft_summariser *summariser, struct weft_overview *overview)
{
	overview->calls = write_totals(summariser, WEFT_RUN_TOTALS, 0, summariser->run_totals);
	overview->spans_per_bin = spans_per_bin(summariser);
	return summariser->run_ns >= 0;
}

struct weft_track_sums *weft_track_sums_new(struct weft_summariser *summariser, uint32_t track)
{
	struct weft_output *output = weft_builder_output(summariser->builder);
	struct weft_track_sums *sums = g_new(struct weft_track_sums, 1);

	*sums = (struct weft_track_sums){
		.summariser = summariser,
		.track = track,
		.totals = weft_totals_new(),
		.times = weft_digester_new(output, WEFT_TIME_DIGESTS, track, 0),
		.lengths = weft_digester_new(output, WEFT_SPAN_DIGESTS, track, 0),
		.pyramid = weft_pyramid_writer_new(output, track, spans_per_bin(summariser))};
	return sums;
}

static void add_exclusive(G_GNUC_UNUSED void *place, void *total, void *sum)
{
	int64_t *run_ns = sum;

	if (*run_ns < 0 ||
	    __builtin_add_overflow(*run_ns, ((const struct weft_total *)total)->exclusive, run_ns))
		*run_ns = -1;
}

static void add_to_run(G_GNUC_UNUSED void *place, void *total, void *run_totals)
{
	weft_totals_add(run_totals, total);
}

static void end_track(struct weft_track_sums *sums)
{
	struct weft_summariser *summariser = sums->summariser;

	write_totals(summariser, WEFT_TRACK_TOTALS, sums->track, sums->totals);
	g_mutex_lock(&summariser->lock);
	g_hash_table_foreach(sums->totals, add_exclusive, &summariser->run_ns);
	if (summariser->run_ns >= 0)
		g_hash_table_foreach(sums->totals, add_to_run, summariser->run_totals);
	g_mutex_unlock(&summariser->lock);
	g_hash_table_unref(sums->totals);
	weft_digester_free(sums->times);
	weft_digester_free(sums->lengths);
	g_free(sums);
}

static inline void to_nanoseconds(struct weft_span *span, int64_t to, int64_t tick_ns)
{
	span->start *= tick_ns;
	span->end = (span->flags & WEFT_SPAN_LONG ? to : span->end) * tick_ns;
	span->idle *= tick_ns;
}

/* Cuts the spans to the block's time, so that those which outlast it are counted piece by piece. */
static struct weft_slice make_slice(const struct job *job, struct weft_span *spans, uint32_t count)
{
	struct weft_long_span *ancestors = (void *)job->ancestors->data;
	int64_t to = job->to, tick_ns = job->sums->summariser->tick_ns;

	for (guint i = 0; i < job->ancestors->len; i++) {
		ancestors[i].span.start = spans[0].start;
		ancestors[i].span.calls = 0;
		to_nanoseconds(&ancestors[i].span, to, tick_ns);
	}
	for (uint32_t i = 0; i < count; i++)
		to_nanoseconds(&spans[i], to, tick_ns);
	return (struct weft_slice){
		.ancestors = ancestors, .spans = spans, .count = count, .to = to * tick_ns};
}

static void add_up(struct weft_track_sums *sums, struct weft_tally *tally,
		   const struct weft_slice *slice)
{
	weft_tally_add(tally, slice);

	g_autoptr(GArray) totals = weft_tally_take(tally);

	for (guint i = 0; i < totals->len; i++)
		weft_totals_add(sums->totals, &g_array_index(totals, struct weft_total, i));
	weft_digester_add_totals(sums->times, slice->count, totals);
	weft_digester_add(sums->lengths, WEFT_SPANS, slice->spans, slice->count);
}

/* Blocks are taken up in order, so the one that this waits for is under way or next in line. */
static void run_job(struct weft_sequel *sequel, void *rows, uint32_t count)
{
	g_autofree struct job *job = (struct job *)sequel;
	struct weft_track_sums *sums = job->sums;
	struct weft_summariser *summariser = sums->summariser;
	struct weft_slice slice = make_slice(job, rows, count);

	g_mutex_lock(&summariser->lock);
	while (sums->turn != job->turn)
		g_cond_wait(&summariser->turn_over, &summariser->lock);
	g_mutex_unlock(&summariser->lock);

	struct desk *desk = take_desk(summariser);

	slice.places = (const void *)desk->places->data;
	add_up(sums, desk->tally, &slice);
	weft_pyramid_writer_add(sums->pyramid, &slice, job->is_last,
				(struct weft_bin_sums){(void *)desk->bin_ns->data,
						       (void *)desk->bin_regions->data});
	g_async_queue_push(summariser->desks, desk);
	g_array_unref(job->ancestors);
	if (job->is_last) {
		end_track(sums);
		return;
	}
	g_mutex_lock(&summariser->lock);
	sums->turn++;
	g_cond_broadcast(&summariser->turn_over);
	g_mutex_unlock(&summariser->lock);
}

struct weft_sequel *weft_track_sums_next(struct weft_track_sums *sums, GArray *ancestors,
					 int64_t to, bool is_last)
{
	struct job *job = g_new(struct job, 1);

	*job = (struct job){{run_job}, sums, sums->turns_given++, ancestors, to, is_last};
	return &job->sequel;
}
