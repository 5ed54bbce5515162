/* Derives each counter's series, and the runs of samples that let it be drawn at any scale. */
#pragma once

#include "archive/archive.h"
#include "archive/file.h"

#include <math.h>

/* A run at level 0 has about WEFT_RUN_SAMPLES samples, and one above it WEFT_RUN_PARTS runs. */
enum {
	WEFT_RUN_SAMPLES = 128,
	WEFT_RUN_PARTS = 16,
	WEFT_RUN_LEVELS = 8,
};

static inline uint32_t weft_run_owner(const struct weft_series *series, uint32_t level)
{
	return series->number * WEFT_RUN_LEVELS + level;
}

static inline bool weft_type_is_number(uint32_t type)
{
	return type == WEFT_VALUE_INTEGER || type == WEFT_VALUE_UNSIGNED || type == WEFT_VALUE_REAL;
}

static inline double weft_value_number(uint32_t type, union weft_value value)
{
	return type == WEFT_VALUE_REAL      ? value.real
	       : type == WEFT_VALUE_INTEGER ? (double)value.integer
					    : (double)(uint64_t)value.integer;
}

static inline struct weft_run weft_run_of(uint32_t type, const struct weft_sample *sample)
{
	double number = weft_value_number(type, sample->value);

	return (struct weft_run){sample->time, sample->time, isfinite(number) ? number : INFINITY,
				 isfinite(number) ? number : -INFINITY, sample->value};
}

/* `own` is the sink's to keep something for each series in, and starts as NULL. */
struct weft_run_sink {
	void (*take_run)(void *context, void **own, uint32_t level, const struct weft_run *run);
	/* After its last run. It lacks its number. */
	void (*take_series)(void *context, void *own, struct weft_series series);
	void *context;
};

/* Every series that was begun is given to the sink, also on failure. */
bool weft_runs_derive(const struct weft_archive *archive, uint32_t location,
		      const struct weft_run_sink *sink, GError **error);
