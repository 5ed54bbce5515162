#include "archive/runs.h"

#include "archive/cursor.h"

enum {
	/* So few samples are read faster than their runs would be. */
	MOST_WITHOUT_RUNS = 4096,
	/* A rare counter's run ends once its location has had this many samples for each counter,
	 * or a closer look at it would decode all those of the others. */
	MOST_AMONG_OTHERS = 2 * WEFT_RUN_SAMPLES,
};

struct level {
	struct weft_run open;
	uint32_t parts;
	bool begun; /* some run has been given */
};

struct counter {
	struct weft_series series;
	uint32_t type;
	int64_t run_began; /* counted in the location's samples */
	void *own;
	struct level *levels;
	uint32_t level_count;
};

struct deriver {
	const struct weft_run_sink *sink;
	GHashTable *counters; /* by key */
	int64_t samples;
	bool wants_runs;
};

static inline void extend(struct level *level, const struct weft_run *part)
{
	if (level->parts++ == 0) {
		level->open = *part;
		return;
	}
	level->open.last = part->last;
	level->open.least = MIN(level->open.least, part->least);
	level->open.greatest = MAX(level->open.greatest, part->greatest);
	level->open.value = part->value;
}

static void give_run(const struct deriver *deriver, struct counter *counter, uint32_t index)
{
	struct level *level = &counter->levels[index];

	deriver->sink->take_run(deriver->sink->context, &counter->own, index, &level->open);
	level->parts = 0;
	level->begun = true;
}

static void close_run(const struct deriver *deriver, struct counter *counter, uint32_t index)
{
	give_run(deriver, counter, index);
	if (index + 1 == WEFT_RUN_LEVELS)
		return;
	if (index + 1 == counter->level_count) {
		counter->levels = g_renew(struct level, counter->levels, ++counter->level_count);
		counter->levels[index + 1] = (struct level){0};
	}
	if (counter->levels[index + 1].parts == WEFT_RUN_PARTS)
		close_run(deriver, counter, index + 1);
	extend(&counter->levels[index + 1], &counter->levels[index].open);
}

static void add_sample(struct deriver *deriver, struct counter *counter,
		       const struct weft_sample *sample)
{
	struct weft_run run = weft_run_of(counter->type, sample);
	const struct level *lowest = counter->levels;
	int64_t others = deriver->samples - counter->run_began;

	/* Samples of one time stay together, so that a time tells its run. */
	if (deriver->wants_runs && lowest->parts > 0 && sample->time > lowest->open.last &&
	    (lowest->parts >= WEFT_RUN_SAMPLES ||
	     (others >= MOST_AMONG_OTHERS &&
	      others / MOST_AMONG_OTHERS >= g_hash_table_size(deriver->counters))))
		close_run(deriver, counter, 0);
	if (counter->levels->parts == 0)
		counter->run_began = deriver->samples;
	extend(counter->levels, &run);
	counter->series.samples++;
	counter->series.least = MIN(counter->series.least, run.least);
	counter->series.greatest = MAX(counter->series.greatest, run.greatest);
}

static void end_counter(G_GNUC_UNUSED void *key, void *value, void *context)
{
	const struct deriver *deriver = context;
	struct counter *counter = value;

	if (counter->levels[0].begun ||
	    deriver->samples / MOST_WITHOUT_RUNS >= g_hash_table_size(deriver->counters))
		close_run(deriver, counter, 0);
	for (uint32_t i = 1; i < counter->level_count && counter->levels[i].begun; i++)
		close_run(deriver, counter, i);
	if (counter->series.least > counter->series.greatest)
		counter->series.least = counter->series.greatest = 0;
	deriver->sink->take_series(deriver->sink->context, counter->own, counter->series);
	g_free(counter->levels);
}

static struct counter *find_counter(struct deriver *deriver, uint32_t location, uint32_t key,
				    uint32_t type)
{
	struct counter *counter = g_hash_table_lookup(deriver->counters, GUINT_TO_POINTER(key));

	if (counter)
		return counter;
	counter = g_new(struct counter, 1);
	*counter = (struct counter){.series = {.least = INFINITY,
					       .greatest = -INFINITY,
					       .key = key,
					       .location = location},
				    .type = type,
				    .levels = g_new0(struct level, 1),
				    .level_count = 1};
	g_hash_table_insert(deriver->counters, GUINT_TO_POINTER(key), counter);
	return counter;
}

bool weft_runs_derive(const struct weft_archive *archive, uint32_t location,
		      const struct weft_run_sink *sink, GError **error)
{
	int64_t total =
		weft_cursor_cost(archive, WEFT_SAMPLES, location, WEFT_EARLIEST, WEFT_LATEST);

	if (total == 0)
		return true;

	g_autoptr(GHashTable) counters = g_hash_table_new_full(NULL, NULL, NULL, g_free);
	struct deriver deriver = {sink, counters, 0, total > MOST_WITHOUT_RUNS};
	struct weft_cursor *cursor =
		weft_cursor_open(archive, WEFT_SAMPLES, location, WEFT_EARLIEST, WEFT_LATEST);
	struct counter *recent[64] = {0};

	for (const struct weft_sample *sample; (sample = weft_cursor_next(cursor));
	     deriver.samples++) {
		struct counter **counter = &recent[sample->key % G_N_ELEMENTS(recent)];
		uint32_t type = archive->keys[sample->key].value_type;

		if (!weft_type_is_number(type))
			continue;
		if (!*counter || (*counter)->series.key != sample->key)
			*counter = find_counter(&deriver, location, sample->key, type);
		add_sample(&deriver, *counter, sample);
	}
	g_hash_table_foreach(counters, end_counter, &deriver);
	return weft_cursor_close(cursor, error);
}
