#include "sample.h"

#include "archive/series.h"
#include "archive/stream.h"

#include <math.h>

enum {
	SAMPLES = 120000,
	LIFE = 20000000, /* ticks */
	MOST_COLUMNS = 300,
};

/* Key n has the type n. */
static double number_of(const struct weft_sample *sample)
{
	if (sample->key == WEFT_VALUE_UNSIGNED)
		return (double)(uint64_t)sample->value.integer;
	return sample->key == WEFT_VALUE_REAL ? sample->value.real : (double)sample->value.integer;
}

/* Reals are dense and come in bursts, integers are fewer, and the rest are rare. */
static void write_samples(struct fixture *fixture, uint32_t location, int64_t now, uint32_t count)
{
	struct weft_stream stream =
		weft_stream_open(weft_builder_output(fixture->builder), WEFT_SAMPLES, location);

	for (uint32_t i = 0; i < count; i++) {
		uint32_t choice = fixture_below(fixture, 1000);
		int64_t level = (int64_t)(1000 * sin(i / 3000.0)) + fixture_below(fixture, 9);
		struct weft_sample sample = {now, {.real = (double)level / 4}, WEFT_VALUE_REAL};

		if (choice < 100)
			sample = (struct weft_sample){now, {level}, WEFT_VALUE_INTEGER};
		else if (choice == 100)
			sample = (struct weft_sample){now, {level}, WEFT_VALUE_UNSIGNED};
		else if (choice == 101)
			sample = (struct weft_sample){now, {0}, WEFT_VALUE_TEXT};
		else if (choice == 102 || i / 1000 == 30)
			sample.value.real = i % 2 ? NAN : -INFINITY;
		*weft_stream_add(&stream, struct weft_sample) = sample;
		now += fixture_below(fixture, fixture_below(fixture, 9000) ? 20 : 400000);
	}
	weft_stream_close(&stream);
}

static GArray *samples_of(const struct weft_archive *archive, const struct weft_series *series)
{
	g_autoptr(GArray) all = fixture_rows(archive, WEFT_SAMPLES, series->location);
	GArray *own = g_array_new(FALSE, FALSE, sizeof(struct weft_sample));

	for (guint i = 0; i < all->len; i++)
		if (g_array_index(all, struct weft_sample, i).key == series->key)
			g_array_append_vals(own, &g_array_index(all, struct weft_sample, i), 1);
	return own;
}

static void widen(struct weft_extent *extent, double number)
{
	if (isfinite(number))
		*extent = (struct weft_extent){fmin(extent->least, number),
					       fmax(extent->greatest, number)};
}

static void empty(struct weft_extent *extents, uint32_t count)
{
	for (uint32_t i = 0; i < count; i++)
		extents[i] = (struct weft_extent){INFINITY, -INFINITY};
}

static void work_out(const GArray *samples, int64_t end, int64_t from, int64_t to, int64_t columns,
		     struct weft_extent *extents)
{
	empty(extents, (uint32_t)columns);
	for (guint i = 0; end >= from && i < samples->len; i++) {
		const struct weft_sample *sample = &g_array_index(samples, struct weft_sample, i);
		int64_t until = i + 1 < samples->len ? sample[1].time : end;

		if (sample->time > to ||
		    (sample->time < from && until <= from && i + 1 < samples->len))
			continue;

		int64_t first =
			MIN((MAX(sample->time, from) - from) * columns / (to - from), columns - 1);
		int64_t last = ((MIN(until, to) - from) * columns - 1) / (to - from);

		for (int64_t column = first; column <= MAX(first, until > from ? last : 0);
		     column++)
			widen(&extents[column], number_of(sample));
	}
}

static void assert_course(struct fixture *fixture, const struct weft_series *series,
			  const GArray *samples, int64_t from, int64_t to)
{
	int64_t end = fixture->archive->locations[series->location].end;
	uint32_t columns = 1 + fixture_below(fixture, fixture_below(fixture, 2) ? MOST_COLUMNS : 8);
	struct weft_extent found[MOST_COLUMNS], exact[MOST_COLUMNS], halves[2 * MOST_COLUMNS];

	empty(found, columns);
	assert_true(weft_series_read(fixture->archive, series, from, to, columns, found, NULL));
	work_out(samples, end, from, to, columns, exact);
	work_out(samples, end, from, to, 2 * columns, halves);
	for (uint32_t i = 0; i < columns; i++) {
		struct weft_extent most = exact[i];

		for (uint32_t half = i ? 2 * i - 1 : 0; half <= 2 * i + 2 && half < 2 * columns;
		     half++) {
			widen(&most, halves[half].least);
			widen(&most, halves[half].greatest);
		}
		assert_true(most.least <= found[i].least && found[i].least <= exact[i].least);
		assert_true(most.greatest >= found[i].greatest &&
			    found[i].greatest >= exact[i].greatest);
	}
}

static void assert_found(const struct weft_archive *archive, const struct weft_series *series,
			 const GArray *samples, int64_t time)
{
	struct weft_sample found, wanted = {.key = WEFT_NONE};

	for (guint i = 0; i < samples->len && time <= archive->locations[series->location].end; i++)
		if (g_array_index(samples, struct weft_sample, i).time <= time)
			wanted = g_array_index(samples, struct weft_sample, i);
	assert_true(weft_series_find(archive, series, time, &found, NULL));
	assert_int_equal(found.key, wanted.key);
	assert_int_equal(found.time, wanted.time);
	assert_int_equal(found.value.integer, wanted.value.integer);
}

static void assert_series(struct fixture *fixture, const struct weft_series *series)
{
	const struct weft_archive *archive = fixture->archive;
	g_autoptr(GArray) samples = samples_of(archive, series);
	int64_t life = LIFE * archive->overview->tick_ns;
	struct weft_extent all = {INFINITY, -INFINITY};

	for (guint i = 0; i < samples->len; i++)
		widen(&all, number_of(&g_array_index(samples, struct weft_sample, i)));
	assert_int_equal(series->samples, samples->len);
	assert_true(series->least == all.least && series->greatest == all.greatest);
	for (int i = 0; i < 40; i++) {
		int64_t from =
			i % 2 ? g_array_index(samples, struct weft_sample,
					      fixture_below(fixture, samples->len))
					.time
			      : archive->overview->start - life / 20 +
					fixture_below(fixture,
						      (uint32_t)(i % 4 ? life / 8 : life / 8 * 9));

		assert_course(fixture, series, samples, from,
			      from + 1 + (life >> fixture_below(fixture, i % 3 ? 8 : 28)));
		assert_found(archive, series, samples, from);
	}
}

static void a_course_has_the_values_that_held(G_GNUC_UNUSED void **state)
{
	for (uint32_t seed = 0; seed < 2; seed++) {
		struct fixture fixture = fixture_begin(seed ? 10 : 1, seed);
		int64_t origin = seed ? -LIFE / 10 : INT64_C(1) << 60;

		for (uint32_t type = 0; type <= WEFT_VALUE_TEXT; type++)
			weft_builder_add(fixture.builder, WEFT_KEYS,
					 &(struct weft_key){.value_type = type});
		for (int i = 0; i < 2; i++)
			weft_builder_add(fixture.builder, WEFT_LOCATIONS,
					 &(struct weft_location){origin, origin + LIFE,
								 .parent = WEFT_NONE});
		/* Two writers share the first location, and the second has too few for runs. */
		write_samples(&fixture, 0, origin + 500, SAMPLES);
		write_samples(&fixture, 0, origin + 90000, SAMPLES / 8);
		write_samples(&fixture, 1, origin, 4000);

		const struct weft_archive *archive = fixture_finish(&fixture);

		sample_check_sums(archive);
		assert_int_equal(archive->counts[WEFT_SERIES], 6);
		for (uint32_t i = 0; i < 6; i++) {
			assert_int_equal(archive->series[i].key, i / 2);
			assert_int_equal(archive->series[i].location, i % 2);
			assert_int_equal(archive->series[i].number == 0, i % 2);
			assert_series(&fixture, &archive->series[i]);
		}
		fixture_end(&fixture);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_course_has_the_values_that_held),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
