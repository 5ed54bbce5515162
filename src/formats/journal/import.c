#include "formats/journal/import.h"

#include "archive/parallel.h"
#include "formats/journal/clocks.h"
#include "formats/journal/communicators.h"
#include "formats/journal/jobs.h"
#include "formats/journal/locations.h"
#include "formats/journal/places.h"
#include "formats/journal/replay.h"
#include "formats/journal/verdict.h"

struct import {
	struct weft_replay replay;
	GPtrArray *traced;
};

static bool replay_process(void *context, uint32_t index, GError **error)
{
	struct import *import = context;

	return weft_replay_process(&import->replay, g_ptr_array_index(import->traced, index),
				   error);
}

static bool build(struct weft_builder *builder, const GPtrArray *journals, GPtrArray *traced,
		  const struct weft_clocks *clocks, int signal, GError **error)
{
	g_autoptr(GArray) job_sizes = weft_jobs_assign(traced);
	struct import import = {.replay = {.builder = builder,
					   .places = weft_places_new(builder),
					   .registry = weft_registry_new(builder)},
				.traced = traced};

	weft_locations_add(builder, traced, job_sizes->len);

	bool replayed = weft_parallel_for(traced->len, replay_process, &import, error);

	weft_places_free(import.replay.places);
	weft_registry_free(import.replay.registry);
	if (!replayed)
		return false;

	g_autofree char *missing = weft_jobs_describe_missing(traced, job_sizes);
	const struct weft_journal *first = traced->len ? g_ptr_array_index(traced, 0) : NULL;
	struct weft_overview facts = {
		.format = weft_builder_text(builder, "weft"),
		.command = weft_builder_text(builder, first ? first->command : NULL),
		.wall_time_ns = clocks->wall_time_ns,
		.dropped = import.replay.dropped,
		.complete = weft_verdict_give(&import.replay, journals, missing, signal) && first};

	return weft_builder_finish(builder, facts, error);
}

bool weft_journals_import(const GPtrArray *journals, int signal, const char *path, GError **error)
{
	g_autoptr(GPtrArray) traced = g_ptr_array_new();

	/* A journal may hold no more than a note on why nothing was recorded. */
	for (guint i = 0; i < journals->len; i++) {
		struct weft_journal *journal = g_ptr_array_index(journals, i);

		if (journal->process && journal->threads->len > 0)
			g_ptr_array_add(traced, journal);
	}

	struct weft_clocks clocks = weft_clocks_fit(traced);
	struct weft_builder *builder = weft_builder_new(path, clocks.tick_ns, error);
	bool built = builder && build(builder, journals, traced, &clocks, signal, error);

	weft_builder_free(builder);
	weft_clocks_clear(&clocks);
	return built;
}
