/* Replays the events of one thread. */
#pragma once

#include "formats/journal/replay.h"
#include "formats/journal/transfers.h"

/* What the threads of a process share. */
struct weft_process_replay {
	struct weft_replay *run;
	struct weft_journal *journal;
	struct weft_chunk_files files;
	struct weft_transfers transfers;
	GHashTable *known_places; /* for shapes.c */
	int64_t now;              /* of the last event so far */
	struct weft_stream pauses;
	int64_t paused_since; /* or -1 */
};

static inline void weft_process_resume(struct weft_process_replay *process, int64_t now)
{
	if (process->paused_since >= 0)
		*weft_stream_add(&process->pauses, struct weft_gap) =
			(struct weft_gap){process->paused_since, now, WEFT_GAP_PAUSED};
	process->paused_since = -1;
}

struct weft_strand *weft_strand_new(struct weft_process_replay *process,
				    const struct weft_journal_thread *thread);

enum weft_strand_state {
	WEFT_STRAND_WAITING, /* its next event is later */
	WEFT_STRAND_ENDED,   /* the thread is over */
	WEFT_STRAND_SILENT,  /* no more events, so it lasts as long as its process */
	WEFT_STRAND_FAILED,
};

/* Replays the events up to `limit`. Then, if waiting, `next` is the time of the one that follows.
 */
enum weft_strand_state weft_strand_advance(struct weft_strand *strand, int64_t limit, int64_t *next,
					   GError **error);

/* Ends the thread at `time`, or at its last event if that is later. */
void weft_strand_free(struct weft_strand *strand, int64_t time);
