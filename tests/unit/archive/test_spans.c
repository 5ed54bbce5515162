/* Random tracks, with bursts, silences and deep nests, against sums that are taken as they are
 * made. */
#include "fixture.h"

#include "archive/pyramid.h"
#include "archive/pyramid_reader.h"
#include "archive/track_writer.h"

#include <math.h>

enum {
	REGIONS = 5,
	SITES = 2,
	PLACES = REGIONS * SITES,
	TICK = 10,
	COLUMNS = 200,
	TIERS = WEFT_PYRAMID_DEPTHS,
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

static void enter(struct truth *truth, struct weft_track_writer *writer, uint32_t place)
{
	struct weft_span span = {truth->now, truth->now, 0, place, 1, truth->open->len, 0};

	assert_int_equal(weft_track_enter(writer, span.start / TICK, place), truth->spans->len);
	g_array_append_val(truth->open, truth->spans->len);
	g_array_append_val(truth->spans, span);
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
		enter(truth, writer, span.place);
	} else {
		weft_track_leave(writer, truth->now / TICK, 0);
		leave(truth, 0);
	}
}

static void add_flat_spans(struct truth *truth, struct weft_track_writer *writer, uint32_t count)
{
	for (uint32_t i = 0; i < count; i++) {
		enter(truth, writer, fixture_below(&truth->fixture, PLACES));
		pass_time(truth, TICK * (int64_t)fixture_below(&truth->fixture, 200));
		weft_track_leave(writer, truth->now / TICK, 0);
		leave(truth, 0);
		pass_time(truth, TICK * (int64_t)fixture_below(&truth->fixture, 50));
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
	truth->start = truth->now = seed == 1 ? TICK * (INT64_C(1) << 57) : -1000000;
	for (uint32_t place = 0; place < PLACES; place++)
		fixture_place(fixture, place / SITES, place % SITES);
	/* Many tracks make for fine bins. */
	for (uint32_t i = 0; i < (seed % 2 ? 16 : 200); i++)
		fixture_thread(fixture, 1);

	struct weft_track_writer writer = weft_track_writer_open(fixture->builder, 0);

	/* Some tracks nest at once, some late and some never. */
	add_flat_spans(truth, &writer, seed < 3 ? 0 : seed < 5 ? SPANS / 2 : SPANS);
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

static void add_stretch(mix_t mix, int64_t from, int64_t width, struct stretch stretch)
{
	int64_t stop = MIN(stretch.end, from + COLUMNS * width);

	for (int64_t at = MAX(stretch.start, from), end; at < stop; at = end) {
		int64_t column = (at - from) / width;

		end = MIN(stop, from + (column + 1) * width);
		mix[column][stretch.region] += (double)(end - at) * stretch.share;
	}
}

/* The caller frees them: one mix for each tier, or with none that of the innermost spans. */
static mix_t *true_mixes(const struct truth *truth, int64_t from, int64_t width, uint32_t tiers)
{
	mix_t *mixes = g_new0(mix_t, MAX(tiers, 1));

	for (guint i = 0; !tiers && i < truth->stretches->len; i++)
		add_stretch(*mixes, from, width,
			    g_array_index(truth->stretches, struct stretch, i));
	for (guint i = 0; tiers && i < truth->spans->len; i++) {
		const struct weft_span *span = &g_array_index(truth->spans, struct weft_span, i);
		double idle = (double)span->idle / (double)MAX(span->end - span->start, 1);

		if (span->depth < tiers)
			add_stretch(mixes[span->depth], from, width,
				    (struct stretch){span->start, span->end, 1 - idle,
						     span->place / SITES});
	}
	return mixes;
}

static mix_t *read_mixes(const struct truth *truth, int64_t from, int64_t width, uint32_t tiers)
{
	static const uint32_t states[REGIONS] = {0, 1, 2, 3, 4};
	g_autofree struct weft_mix *mixes = g_new(struct weft_mix, MAX(tiers, 1));
	mix_t *found = g_new0(mix_t, MAX(tiers, 1));
	int64_t totals[COLUMNS] = {0};

	for (uint32_t i = 0; i < MAX(tiers, 1); i++)
		weft_mix_init(&mixes[i], from, from + COLUMNS * width, COLUMNS, states);
	assert_true(weft_pyramid_read(truth->fixture.archive, 0, mixes, tiers, NULL));
	for (uint32_t i = 0; i < MAX(tiers, 1); i++) {
		const GArray *list = weft_mix_list(&mixes[i], totals);
		const struct weft_mix_entry *entry = (const void *)list->data;

		for (guint left = list->len; left > 0; left--, entry++)
			found[i][entry->column][entry->state] =
				(double)entry->amount / WEFT_MIX_ONE * (double)width;
		weft_mix_clear(&mixes[i]);
	}
	return found;
}

/* With columns of 2^n ns on a multiple of that, every bin lies in one column and nothing is shared.
 * Otherwise a bin may move time across an edge, though at most a quarter of its width. */
static void check_mix(struct truth *truth, int64_t from, int64_t width, uint32_t tiers)
{
	bool aligned = ((from | width) & (width - 1)) == 0;
	g_autofree mix_t *wanted = true_mixes(truth, from, width, tiers);
	g_autofree mix_t *found = read_mixes(truth, from, width, tiers);

	for (uint32_t i = 0; i < MAX(tiers, 1) * REGIONS; i++) {
		double moved = 0;

		for (int column = 0; column < COLUMNS; column++) {
			double error = found[i / REGIONS][column][i % REGIONS] -
				       wanted[i / REGIONS][column][i % REGIONS];

			moved += error;
			/* A folded span that crosses into a bin is split to the nanosecond. */
			if (aligned ? fabs(error) >= 4 : fabs(moved) > (double)width / 2 + 4)
				fail_msg("column %d is off by %g ns", column, error);
		}
	}
}

static void check_levels(struct truth *truth, uint32_t tiers)
{
	for (unsigned level = 0; level < 28; level++) {
		int64_t width = INT64_C(1) << level, from, to;

		choose_window(truth, &from, &to);
		check_mix(truth, (level % 2 ? from : truth->start) & -width, width, tiers);
		choose_window(truth, &from, &to);
		if (level % 2)
			check_mix(truth, from, width + fixture_below(&truth->fixture, width),
				  tiers);
	}
	assert_in_range(weft_pyramid_cost(truth->fixture.archive, 0, truth->start, truth->now, 20,
					  MIN(tiers, 1)),
			1, truth->spans->len / 2);
}

static void columns_hold_the_true_mix(struct truth *truth)
{
	check_levels(truth, 0);
}

static void tiers_hold_what_was_open(struct truth *truth)
{
	check_levels(truth, fixture_below(&truth->fixture, 2) ? TIERS : 3);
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
		SEEDED(tiers_hold_what_was_open),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
