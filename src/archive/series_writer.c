#include "archive/series_writer.h"

#include "archive/builder_state.h"
#include "archive/parallel.h"
#include "archive/runs.h"
#include "archive/series.h"
#include "archive/stream.h"

#include <stdatomic.h>

struct pass {
	struct weft_builder *builder;
	const struct weft_archive *draft;
	atomic_uint numbers;
};

struct writer {
	struct weft_series numbered;
	struct weft_stream levels[WEFT_RUN_LEVELS];
};

static struct writer *open_writer(struct pass *pass)
{
	struct writer *writer = g_new(struct writer, 1);

	writer->numbered.number = ++pass->numbers;
	for (uint32_t i = 0; i < WEFT_RUN_LEVELS; i++)
		writer->levels[i] = weft_stream_open(pass->builder->output, WEFT_RUNS,
						     weft_run_owner(&writer->numbered, i));
	return writer;
}

static void take_run(void *context, void **own, uint32_t level, const struct weft_run *run)
{
	struct pass *pass = context;
	struct writer *writer = *own = *own ? *own : open_writer(pass);
	struct weft_run *row = weft_stream_add(&writer->levels[level], struct weft_run);

	*row = *run;
	row->first /= pass->builder->tick_ns;
	row->last /= pass->builder->tick_ns;
}

static void take_series(void *context, void *own, struct weft_series series)
{
	struct pass *pass = context;
	g_autofree struct writer *writer = own;

	for (uint32_t i = 0; writer && i < WEFT_RUN_LEVELS; i++)
		weft_stream_close(&writer->levels[i]);
	series.number = writer ? writer->numbered.number : 0;
	weft_builder_add(pass->builder, WEFT_SERIES, &series);
}

static bool write_location(void *context, uint32_t location, GError **error)
{
	struct pass *pass = context;

	return weft_runs_derive(pass->draft, location,
				&(struct weft_run_sink){take_run, take_series, pass}, error);
}

bool weft_series_write(struct weft_builder *builder, const struct weft_archive *draft,
		       GError **error)
{
	struct pass pass = {.builder = builder, .draft = draft};
	bool sound = weft_parallel_for(draft->counts[WEFT_LOCATIONS], write_location, &pass, error);

	g_array_sort(builder->tables[WEFT_SERIES], weft_series_compare);
	return sound;
}
