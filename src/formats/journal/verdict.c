#include "formats/journal/verdict.h"

#include <inttypes.h>

enum fault {
	RUNNING,
	UNHEARD,
	KILLED,
	KILLED_UNMAPPED,
	UNFINALIZED,
	DAMAGED,
	FAULTS,
	SOUND = FAULTS,
};

static const char *const fault_texts[FAULTS] = {
	[RUNNING] = "had not ended when this was read",
	[UNHEARD] = "did not reach an exit: killed, or still running on another host",
	[KILLED] = "did not reach an exit: killed, or crashed",
	[KILLED_UNMAPPED] = "did not reach an exit, and may have lost their last events",
	[UNFINALIZED] = "exited without finalizing MPI",
	[DAMAGED] = "left a damaged journal, of which only the sound parts are shown",
};

static enum fault find_fault(const struct weft_journal *journal)
{
	if (journal->life == WEFT_LIFE_RUNNING)
		return RUNNING;
	if (!journal->process || journal->chunks.damaged)
		return DAMAGED;
	if (journal->exit)
		return journal->rank && !journal->finalized ? UNFINALIZED : SOUND;
	if (journal->process->flags & WEFT_PROCESS_UNMAPPED)
		return KILLED_UNMAPPED;
	return journal->life == WEFT_LIFE_UNKNOWN ? UNHEARD : KILLED;
}

static bool judge_processes(struct weft_builder *builder, const GPtrArray *journals)
{
	guint counts[FAULTS + 1] = {0};

	for (guint i = 0; i < journals->len; i++) {
		const struct weft_journal *journal = g_ptr_array_index(journals, i);

		counts[find_fault(journal)]++;
		for (guint j = 0; j < journal->notes->len; j++)
			weft_builder_warn(builder, "%s",
					  (const char *)g_ptr_array_index(journal->notes, j));
	}
	for (int fault = 0; fault < FAULTS; fault++)
		if (counts[fault] > 0)
			weft_builder_warn(builder, "%u of %u processes %s", counts[fault],
					  journals->len, fault_texts[fault]);
	return counts[SOUND] == journals->len;
}

bool weft_verdict_give(const struct weft_replay *replay, const GPtrArray *journals,
		       const char *missing)
{
	struct weft_builder *builder = replay->builder;
	int signal = replay->outcome->signal;
	const struct weft_journal *first = g_ptr_array_index(journals, 0);
	bool job_missing = replay->unjoined > 0 && !first->filters[WEFT_FILTER_RANKS];

	if (signal)
		weft_builder_warn(builder, "the command was ended by signal %d (%s)", signal,
				  g_strsignal(signal));

	bool sound = judge_processes(builder, journals);

	if (replay->outcome->goes_on && sound)
		weft_builder_warn(builder, "the command had not ended when this was read");
	if (job_missing)
		weft_builder_warn(
			builder,
			"a job that was spawned or connected to is not in the trace, or cannot be "
			"told from another. For spawned ranks, put `weft record` before the "
			"launcher; for connected ones, give both jobs one --run-id");
	if (missing)
		weft_builder_warn(builder, "%s", missing);
	if (replay->dropped > 0)
		weft_builder_warn(builder, "events that the recorder could not keep: %" PRId64,
				  (int64_t)replay->dropped);
	if (replay->gaps > 0)
		weft_builder_warn(builder,
				  "gaps, each marked by the event \"weft: events lost\": %" PRId64,
				  (int64_t)replay->gaps);
	if (replay->misnested > 0)
		weft_builder_warn(builder,
				  "weft_enter and weft_leave calls that do not nest: %" PRId64,
				  (int64_t)replay->misnested);
	if (replay->pauses > 0)
		weft_builder_warn(
			builder,
			"the program paused recording for a time; shares are of the whole run");
	return sound && !signal && !replay->outcome->goes_on && !job_missing && !missing &&
	       replay->dropped == 0 && replay->gaps == 0;
}
