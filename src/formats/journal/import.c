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
	const GPtrArray *journals;
	GPtrArray *traced; /* those with events, in order of rank */
	GArray *job_sizes;
	char *missing;
	struct weft_clocks clocks;
	bool aligned;
	struct weft_bridges *bridges;
	const struct weft_run_outcome *outcome;
	struct weft_replay replay;
};

enum progress {
	FAILED,
	AGAIN,
	DONE
};

static bool replay_process(void *context, uint32_t index, GError **error)
{
	struct import *import = context;

	return weft_replay_process(&import->replay, g_ptr_array_index(import->traced, index),
				   error);
}

static bool replay_all(struct import *import, struct weft_builder *builder, GError **error)
{
	import->replay =
		(struct weft_replay){.builder = builder,
				     .outcome = import->outcome,
				     .places = weft_places_new(builder),
				     .registry = weft_registry_new(builder, import->bridges)};
	weft_locations_add(builder, import->traced, import->job_sizes->len);

	bool replayed = weft_parallel_for(import->traced->len, replay_process, import, error);

	weft_places_free(import->replay.places);
	weft_registry_free(import->replay.registry);
	return replayed;
}

static bool align(struct import *import, struct weft_builder *builder, GError **error)
{
	struct weft_archive *survey = weft_builder_finish_survey(builder, error);

	import->aligned =
		survey && weft_clocks_correct(&import->clocks, import->traced, survey, error);
	weft_archive_close(survey);
	return import->aligned;
}

static weft_text describe_filters(const struct weft_journal *journal, struct weft_builder *builder)
{
	static const char *const words[] = {[WEFT_FILTER_INCLUDE] = "only the names",
					    [WEFT_FILTER_EXCLUDE] = "not the names",
					    [WEFT_FILTER_RANKS] = "only the ranks"};
	g_autoptr(GString) text = g_string_new(NULL);

	for (size_t kind = 0; kind < G_N_ELEMENTS(words); kind++)
		if (journal->filters[kind])
			g_string_append_printf(text, "%s%s %s", text->len ? "; " : "", words[kind],
					       journal->filters[kind]);
	if (journal->filters[WEFT_FILTER_RANKS])
		weft_builder_expect_strangers(builder);
	return weft_builder_text(builder, text->str);
}

static bool finish(struct import *import, struct weft_builder *builder, GError **error)
{
	const struct weft_journal *first =
		g_ptr_array_index(import->traced->len ? import->traced : import->journals, 0);
	struct weft_overview facts = {.format = weft_builder_text(builder, "weft"),
				      .command = weft_builder_text(builder, first->command),
				      .filters = describe_filters(first, builder),
				      .wall_time_ns = import->clocks.wall_time_ns,
				      .clock_error_ns = import->clocks.error_ns,
				      .dropped = import->replay.dropped};

	if (import->traced->len == 0 && first->filters[WEFT_FILTER_RANKS])
		weft_builder_warn(builder, "none of the run's ranks is in the list to record");
	facts.complete = weft_verdict_give(&import->replay, import->journals, import->missing) &&
			 import->traced->len > 0;
	return weft_builder_finish(builder, facts, error);
}

/* What only the whole run can tell, one replay finds and the next uses: which jobs are joined, and
 * how the hosts' clocks differ. Most runs on one host need a single replay. */
static enum progress try_once(struct import *import, struct weft_builder *builder, GError **error)
{
	uint32_t unjoined;

	if (!builder || !replay_all(import, builder, error))
		return FAILED;
	if (weft_bridges_join(import->bridges, &unjoined))
		return AGAIN;
	if (!import->aligned)
		return align(import, builder, error) ? AGAIN : FAILED;
	import->replay.unjoined = unjoined;
	return finish(import, builder, error) ? DONE : FAILED;
}

/* A journal may hold no more than a note on why nothing was recorded, or its rank. */
static void choose_processes(struct import *import)
{
	g_autoptr(GPtrArray) present = g_ptr_array_new();

	for (guint i = 0; i < import->journals->len; i++) {
		struct weft_journal *journal = g_ptr_array_index(import->journals, i);

		if (journal->process && (journal->threads->len > 0 || journal->excluded))
			g_ptr_array_add(present, journal);
	}
	import->job_sizes = weft_jobs_assign(present);
	import->missing = weft_jobs_describe_missing(present, import->job_sizes);
	import->traced = g_ptr_array_new();
	for (guint i = 0; i < present->len; i++)
		if (!((struct weft_journal *)g_ptr_array_index(present, i))->excluded)
			g_ptr_array_add(import->traced, g_ptr_array_index(present, i));
}

bool weft_journals_import(const GPtrArray *journals, const struct weft_run_outcome *outcome,
			  const char *path, GError **error)
{
	struct import import = {
		.journals = journals, .outcome = outcome, .bridges = weft_bridges_new()};
	enum progress progress = AGAIN;

	choose_processes(&import);
	import.clocks = weft_clocks_fit(import.traced);
	import.aligned = import.clocks.hosts->len <= 1;
	while (progress == AGAIN) {
		struct weft_builder *builder =
			(import.aligned ? weft_builder_new : weft_builder_new_survey)(
				path, import.clocks.tick_ns, error);

		progress = try_once(&import, builder, error);
		weft_builder_free(builder);
	}
	weft_clocks_clear(&import.clocks);
	weft_bridges_free(import.bridges);
	g_ptr_array_unref(import.traced);
	g_array_unref(import.job_sizes);
	g_free(import.missing);
	return progress == DONE;
}
