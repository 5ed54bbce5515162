#include "formats/journal/replay.h"

#include "archive/heap.h"
#include "formats/journal/clocks.h"
#include "formats/journal/locations.h"
#include "formats/journal/shapes.h"

/* Threads share requests and channels, so their events are taken in order of time. A thread gets
 * its strand when its turn first comes, since a process may have had thousands. */
static bool merge_threads(struct weft_process_replay *process, struct weft_strand **strands,
			  GError **error)
{
	const struct weft_journal *journal = process->journal;
	const struct weft_journal_thread *threads =
		&g_array_index(journal->threads, struct weft_journal_thread, 0);
	g_autoptr(GArray) turns = weft_heap_new();

	for (guint i = 0; i < journal->threads->len; i++)
		weft_heap_push(turns, (struct weft_heap_entry){
					      weft_host_clock_time(journal->clock,
								   threads[i].chunks->start_ticks),
					      i, NULL});
	while (turns->len > 0) {
		struct weft_heap_entry turn = *weft_heap_top(turns);
		struct weft_strand **strand = &strands[turn.tie];

		weft_heap_pop(turns);
		if (!*strand)
			*strand = weft_strand_new(process, &threads[turn.tie]);
		switch (weft_strand_advance(*strand,
					    turns->len ? weft_heap_top(turns)->key : INT64_MAX,
					    &turn.key, error)) {
		case WEFT_STRAND_WAITING:
			weft_heap_push(turns, turn);
			break;
		case WEFT_STRAND_ENDED:
			weft_strand_free(g_steal_pointer(strand), INT64_MIN);
			break;
		case WEFT_STRAND_SILENT:
			break;
		case WEFT_STRAND_FAILED:
			return false;
		}
	}
	return true;
}

/* The last moment at which the process is known to have lived. */
static int64_t end_of(const struct weft_process_replay *process)
{
	const struct weft_journal *journal = process->journal;
	uint64_t ticks = MAX(journal->chunks.latest.ticks,
			     journal->exit ? journal->exit->ticks : journal->process->start.ticks);
	const struct weft_watch *watch = process->run->outcome->watch;
	int64_t age = watch && !journal->exit ? weft_watch_age_ns(watch, journal) : 0;

	return MAX(MAX(process->now, weft_journal_start(journal) +
					     age / weft_builder_tick_ns(process->run->builder)),
		   weft_host_clock_time(journal->clock, ticks));
}

bool weft_replay_process(struct weft_replay *replay, struct weft_journal *journal, GError **error)
{
	struct weft_process_replay process = {
		.run = replay,
		.journal = journal,
		.known_places = weft_known_places_new(),
		.pauses = weft_stream_open(weft_builder_output(replay->builder), WEFT_GAPS,
					   journal->location),
		.paused_since = -1};
	g_autofree struct weft_strand **strands =
		g_new0(struct weft_strand *, journal->threads->len);

	weft_transfers_init(&process.transfers, replay->builder,
			    weft_memberships_open(replay->registry, journal->job, journal->location,
						  weft_journal_start(journal)));
	process.transfers.threading = journal->threads->len > 1 ? WEFT_END_THREADED : 0;

	bool done = weft_chunk_files_open(&process.files, journal->stem, error) &&
		    merge_threads(&process, strands, error);
	int64_t end = end_of(&process);

	for (guint i = 0; i < journal->threads->len; i++)
		if (strands[i])
			weft_strand_free(strands[i], end);
	if (journal->exit)
		replay->dropped += (int64_t)journal->exit->lost;
	weft_process_resume(&process, end);
	weft_stream_close(&process.pauses);
	weft_builder_stretch(replay->builder, journal->location, end);
	weft_transfers_clear(&process.transfers);
	weft_chunk_files_close(&process.files);
	g_hash_table_unref(process.known_places);
	return done;
}
