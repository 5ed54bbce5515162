/* Feeds one process's events to the builder. Processes may be replayed at once. */
#pragma once

#include "archive/builder.h"
#include "formats/journal/watch.h"

#include <stdatomic.h>

/* What the processes of a run share, and what was found amiss in them. */
struct weft_replay {
	struct weft_builder *builder;
	struct weft_places *places;
	struct weft_registry *registry;
	const struct weft_run_outcome *outcome;
	uint32_t unjoined; /* sides of intercommunicators between jobs */
	atomic_int_least64_t dropped, gaps, misnested, pauses;
};

/* Marks the journal's chunks as damaged if they turn out to be. */
bool weft_replay_process(struct weft_replay *replay, struct weft_journal *journal, GError **error);
