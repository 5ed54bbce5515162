/* Random tracks, with bursts, silences and deep nests, against sums that are taken as they are
 * made. */
#include "fixture.h"

#include "archive/mix.h"
#include "archive/store.h"
#include "archive/track_writer.h"

#include <math.h>

enum {
	REGIONS = 5,
	SITES = 2,
	PLACES = REGIONS * SITES,
	TICK = 10,
	COLUMNS = 200,
	SPANS = 120000
};

/* A stretch of time in which a region was innermost, for `share` of it. */
struct stretch {
	int64_t start, end;
	double share;
	uint32_t region;
};

struct truth {
	struct fixture fixture;
	GArray *spans, *stretches, *open;
	struct weft_total totals[PLACES];
	int64_t start, now;
};

static struct weft_span *innermost(struct truth *truth)
{
	guint depth = truth->open->len;

	return depth ? &g_array_index(truth->spans, struct weft_span,
				      g_array_index(truth->open, guint, depth - 1))
		     : NULL;
}

static void credit(struct truth *truth, uint32_t place, int64_t length, int64_t busy)
{
	struct stretch stretch = {truth->now, truth->now + length, (double)busy / (double)length,
				  place / SITES};

	if (length > 0)
		g_array_append_val(truth->stretches, stretch);
	truth->totals[place].exclusive += busy;
}

static void pass_time(struct truth *truth, int64_t length)
{
	if (innermost(truth))
		credit(truth, innermost(truth)->place, length, length);
	truth->now += length;
}

static void count_span(struct truth *truth, const struct weft_span *span)
{
	bool inside_place = false, inside_region = false;
	int64_t busy = span->end - span->start - span->idle;

	for (guint i = 0; i < truth->open->len && !inside_place; i++) {
		uint32_t place = g_array_index(truth->spans, struct weft_span,
					       g_array_index(truth->open, guint, i))
					 .place;

		inside_place |= place == span->place;
		inside_region |= place / SITES == span->place / SITES;
	}
	truth->totals[span->place].calls += span->calls;
	truth->totals[span->place].inclusive += inside_place ? 0 : busy;
	truth->totals[span->place].region_inclusive += inside_region ? 0 : busy;
}

static void leave(struct truth *truth, uint32_t flags)
{
	struct weft_span *span = innermost(truth);

	span->end = truth->now;
	span->flags = flags;
	g_array_set_size(truth->open, truth->open->len - 1);
	count_span(truth, span);
}

static void fold(struct truth *truth, struct weft_track_writer *writer, struct weft_span span)
{
	span.end += TICK * (int64_t)(10 + fixture_below(&truth->fixture, 90));
	span.idle = TICK * (int64_t)fixture_below(&truth->fixture, 10);
	span.calls = 2 + fixture_below(&truth->fixture, 50);
	weft_track_add_folded(writer, span.start / TICK, span.end / TICK, span.place, span.calls,
			      span.idle / TICK);
	credit(truth, span.place, span.end - span.start, span.end - span.start - span.idle);
	if (innermost(truth))
		credit(truth, innermost(truth)->place, span.end - span.start, span.idle);
	count_span(truth, &span);
	g_array_append_val(truth->spans, span);
	truth->now = span.end;
}

static void step(struct truth *truth, struct weft_track_writer *writer, uint32_t enter_percent)
{
	struct weft_span span = {.start = truth->now,
				 .end = truth->now,
				 .place = fixture_below(&truth->fixture, PLACES),
				 .calls = 1,
				 .depth = truth->open->len};

	if (fixture_below(&truth->fixture, 50) == 0) {
		fold(truth, writer, span);
	} else if (span.depth == 0 || fixture_below(&truth->fixture, 100) < enter_percent) {
		assert_int_equal(weft_track_enter(writer, span.start / TICK, span.place),
				 truth->spans->len);
		g_array_append_val(truth->open, truth->spans->len);
		g_array_append_val(truth->spans, span);
	} else {
		weft_track_leave(writer, truth->now / TICK, 0);
		leave(truth, 0);
	}
}

static int make_track(void **state, uint32_t seed)
{
	struct truth *truth = *state = g_new0(struct truth, 1);
	struct fixture *fixture = &truth->fixture;

	*fixture = fixture_begin(TICK, seed);
	truth->spans = g_array_new(FALSE, FALSE, sizeof(struct weft_span));
	truth->stretches = g_array_new(FALSE, FALSE, sizeof(struct stretch));
	truth->open = g_array_new(FALSE, FALSE, sizeof(guint));
	truth->start = truth->now = -1000000;
	for (uint32_t place = 0; place < PLACES; place++)
		fixture_place(fixture, place / SITES, place % SITES);
	/* Many tracks make for fine bins. */
	for (uint32_t i = 0; i < (seed % 2 ? 1 : 40); i++)
		fixture_thread(fixture, 1);

	struct weft_track_writer writer = weft_track_writer_open(fixture->builder, 0);

	while (truth->spans->len < SPANS) {
		uint32_t pace = 2U << fixture_below(fixture, 12);
		uint32_t enter_percent = 35 + fixture_below(fixture, 25);

		for (uint32_t steps = fixture_below(fixture, 40000); steps > 0; steps--) {
			step(truth, &writer, enter_percent);
			pass_time(truth, TICK * (int64_t)fixture_below(fixture, pace));
		}
		pass_time(truth, TICK * (int64_t)fixture_below(fixture, 2) * 3000000);
	}
	weft_track_writer_close(&writer, truth->now / TICK);
	while (truth->open->len > 0)
		leave(truth, WEFT_SPAN_UNFINISHED);
	fixture_finish(fixture);
	return 0;
}

static int free_track(void **state)
{
	struct truth *truth = *state;

	fixture_end(&truth->fixture);
	g_array_unref(truth->spans);
	g_array_unref(truth->stretches);
	g_array_unref(truth->open);
	g_free(truth);
	return 0;
}

static void choose_window(struct truth *truth, int64_t *from, int64_t *to)
{
	const struct weft_span *near = &g_array_index(
		truth->spans, struct weft_span, fixture_below(&truth->fixture, truth->spans->len));
	int64_t length = MAX(1, (truth->now - truth->start) >> fixture_below(&truth->fixture, 20));

	*from = near->start - length * fixture_below(&truth->fixture, 2) / 2;
	*to = *from + length;
}

static void check_window(struct truth *truth, int64_t from, int64_t to)
{
	const struct weft_archive *archive = truth->fixture.archive;
	struct weft_cursor *cursor = weft_cursor_open(archive, WEFT_SPANS, 0, from, to);
	int64_t given = 0;

	for (guint i = 0; i < truth->spans->len; i++) {
		const struct weft_span *wanted = &g_array_index(truth->spans, struct weft_span, i);

		if (wanted->start > to || wanted->end < from)
			continue;

		const struct weft_span *span = weft_cursor_next(cursor);

		assert_non_null(span);
		assert_int_equal(weft_cursor_number(cursor), i);
		assert_memory_equal(span, wanted, sizeof *span);
		given++;
	}
	assert_null(weft_cursor_next(cursor));
	assert_true(weft_cursor_close(cursor, NULL));
	assert_true(weft_cursor_cost(archive, WEFT_SPANS, 0, from, to) >= given);
}

static void windows_give_the_spans_that_touch_them(struct truth *truth)
{
	check_window(truth, WEFT_EARLIEST, WEFT_LATEST);
	for (int i = 0; i < 40; i++) {
		uint32_t number = fixture_below(&truth->fixture, truth->spans->len);
		struct weft_span found;
		int64_t from, to;

		choose_window(truth, &from, &to);
		check_window(truth, from, to);
		assert_true(weft_span_find(truth->fixture.archive, 0, number, &found, NULL));
		assert_memory_equal(&found, &g_array_index(truth->spans, struct weft_span, number),
				    sizeof found);
	}
}

static void totals_are_exact(struct truth *truth)
{
	const struct weft_archive *archive = truth->fixture.archive;
	g_autoptr(GArray) by_track = fixture_rows(archive, WEFT_TRACK_TOTALS, 0);
	int64_t calls = 0;

	assert_int_equal(archive->counts[WEFT_RUN_TOTALS], PLACES);
	for (uint32_t place = 0; place < PLACES; place++) {
		const size_t sums = offsetof(struct weft_total, place);

		assert_int_equal(archive->run_totals[place].place, place);
		assert_memory_equal(&archive->run_totals[place], &truth->totals[place], sums);
		assert_memory_equal(&g_array_index(by_track, struct weft_total, place),
				    &truth->totals[place], sums);
		calls += truth->totals[place].calls;
	}
	assert_int_equal(archive->overview->calls, calls);
	assert_int_equal(archive->overview->spans, truth->spans->len);
}

typedef double mix_t[COLUMNS][REGIONS];

static void add_to_mix(void *context, uint32_t column, uint32_t region, double ns)
{
	(*(mix_t *)context)[column][region] += ns;
}

/* With columns of 4^n ns on a multiple of that, every bin lies in one column and nothing is shared.
 */
static void check_mix(struct truth *truth, int64_t near, int64_t width)
{
	int64_t from = near & -width, to = from + COLUMNS * width;
	mix_t wanted = {{0}}, got = {{0}};

	for (guint i = 0; i < truth->stretches->len; i++) {
		const struct stretch *stretch = &g_array_index(truth->stretches, struct stretch, i);

		for (int64_t at = MAX(stretch->start, from), end; at < MIN(stretch->end, to);
		     at = end) {
			end = MIN(stretch->end, (at & -width) + width);
			wanted[(at - from) / width][stretch->region] +=
				(double)(end - at) * stretch->share;
		}
	}
	assert_true(weft_mix_read(truth->fixture.archive, 0, from, to, COLUMNS, add_to_mix, &got,
				  NULL));
	for (int column = 0; column < COLUMNS; column++)
		for (int region = 0; region < REGIONS; region++)
			/* A folded span that crosses into a bin is split to the nanosecond. */
			assert_true(fabs(got[column][region] - wanted[column][region]) < 4);
}

static void columns_hold_the_true_mix(struct truth *truth)
{
	uint32_t summarised = 0;

	for (unsigned level = 0; level < 16; level++) {
		int64_t from, to;

		choose_window(truth, &from, &to);
		check_mix(truth, from, INT64_C(1) << 2 * level);
		check_mix(truth, truth->start, INT64_C(1) << 2 * level);
		summarised += weft_store_find(truth->fixture.archive->store, WEFT_SUMMARIES, level)
				      .count > 0;
	}
	assert_true(summarised >= 2);
}

static void for_seeds(void **state)
{
	void (*check)(struct truth *) = *(void (**)(struct truth *)) * state;

	for (uint32_t seed = 0; seed < 6; seed++) {
		void *truth;

		make_track(&truth, seed);
		check(truth);
		free_track(&truth);
	}
}

#define SEEDED(check)                                                                              \
	{                                                                                          \
#check, for_seeds, NULL, NULL, &(void (*)(struct truth *))                         \
		{                                                                                  \
			check                                                                      \
		}                                                                                  \
	}

int main(void)
{
	const struct CMUnitTest tests[] = {
		SEEDED(windows_give_the_spans_that_touch_them),
		SEEDED(totals_are_exact),
		SEEDED(columns_hold_the_true_mix),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
