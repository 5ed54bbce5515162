#include "sketch.h"
#include "timeline/layout/density.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

enum {
	RANKS = 4,
	END = 1000000000,
	COLUMNS = 1000
};

/* Rank r's thread is location 2r + 1. */
static struct sketch begin(void)
{
	struct sketch sketch = sketch_begin(NULL);

	for (uint32_t rank = 0; rank < RANKS; rank++)
		sketch_rank(&sketch, rank, 0, END);
	return sketch;
}

static struct weft_overlay lay_out(const struct weft_archive *archive, const char *rank_list,
				   int64_t from, int64_t to)
{
	struct weft_ranks *ranks = rank_list ? weft_ranks_parse(rank_list, NULL) : NULL;
	struct weft_lanes *lanes = weft_lanes_new(archive, ranks);
	struct weft_rows rows = weft_rows_spread(lanes, 1, 40 * lanes->count);
	struct weft_view view = {archive, lanes, from, to, COLUMNS, &rows};
	struct weft_palette *palette = weft_palette_new(archive);
	struct weft_overlay overlay;

	assert_true(archive->overview->events ? weft_marks_lay_out(&view, palette, &overlay, NULL)
					      : weft_arrows_lay_out(&view, &overlay, NULL));
	weft_palette_free(palette);
	weft_rows_clear(&rows);
	weft_lanes_free(lanes);
	weft_ranks_free(ranks);
	return overlay;
}

static void an_arrow_is_cut_to_the_window(void **state G_GNUC_UNUSED)
{
	struct sketch sketch = begin();

	sketch_message(&sketch, 1, 7, 0, 4000);

	struct weft_archive *archive = sketch_finish(&sketch);
	struct weft_overlay overlay = lay_out(archive, NULL, 1000, 2000);

	assert_int_equal(overlay.shown->len, 1);

	struct weft_arrow arrow = g_array_index(overlay.shown, struct weft_arrow, 0);

	assert_false(arrow.arrives);
	assert_float_equal(arrow.x0, 0, 1e-6);
	assert_float_equal(arrow.x1, COLUMNS, 1e-6);
	assert_float_equal(arrow.y1, 80, 1e-6); /* halfway between the first and the last row */
	g_array_unref(overlay.shown);
	weft_archive_close(archive);
}

static void a_burst_is_thinned_and_a_lone_message_stays(void **state G_GNUC_UNUSED)
{
	struct sketch sketch = begin();
	int lone = 0;

	for (int64_t i = 0; i < 5000; i++)
		sketch_message(&sketch, 1, 3, i * 10000, i * 10000 + 50);
	sketch_message(&sketch, 5, 7, END / 2, END / 2 + 50);

	struct weft_archive *archive = sketch_finish(&sketch);
	struct weft_overlay overlay = lay_out(archive, NULL, 0, END);

	assert_int_equal(overlay.total, 5001);
	assert_false(overlay.estimated);
	assert_in_range(overlay.shown->len, 3, 30);
	for (guint i = 0; i < overlay.shown->len; i++)
		lone += g_array_index(overlay.shown, struct weft_arrow, i).x0 == COLUMNS / 2.0;
	assert_int_equal(lone, 1);
	g_array_unref(overlay.shown);

	overlay = lay_out(archive, "1-3", 0, END);
	assert_int_equal(overlay.total, 1);
	g_array_unref(overlay.shown);
	weft_archive_close(archive);
}

static void many_messages_are_counted_from_a_sample(void **state G_GNUC_UNUSED)
{
	struct sketch sketch = begin();

	for (int64_t i = 0; i < 400000; i++)
		sketch_message(&sketch, 1, 3, i * 2500, i * 2500 + 50);

	struct weft_archive *archive = sketch_finish(&sketch);
	struct weft_overlay overlay = lay_out(archive, NULL, 0, END / 2);

	assert_true(overlay.estimated);
	assert_in_range(overlay.total, 185000, 215000);
	assert_in_range(overlay.shown->len, 50, 500);
	g_array_unref(overlay.shown);

	overlay = lay_out(archive, NULL, 0, END);
	assert_false(overlay.estimated);
	assert_int_equal(overlay.total, 400000);
	g_array_unref(overlay.shown);
	weft_archive_close(archive);
}

/* With few messages all are read, and with many a sample and then its lulls. */
static void a_crowd_gives_density_and_a_lone_message_its_arrow(void **state G_GNUC_UNUSED)
{
	for (int64_t crowd = 5000; crowd <= 500000; crowd *= 100) {
		struct sketch sketch = begin();

		for (int64_t i = 0; i < crowd; i++)
			sketch_message(&sketch, 1, 3, i * (END / 5) / crowd,
				       i * (END / 5) / crowd + 50);
		sketch_message(&sketch, 5, 7, END / 2, END / 2 + 50);

		struct weft_archive *archive = sketch_finish(&sketch);
		struct weft_lanes *lanes = weft_lanes_new(archive, NULL);
		struct weft_rows rows = weft_rows_spread(lanes, 1, 40 * RANKS);
		struct weft_overlay arrows;
		struct weft_density density;
		double sums[2] = {0}; /* by whether they are crowded */

		assert_true(weft_density_lay_out(
			&(struct weft_view){archive, lanes, 0, END, COLUMNS, &rows}, &arrows,
			&density, NULL));
		for (guint i = 0; i < density.bins->len; i++) {
			struct weft_density_bin bin =
				g_array_index(density.bins, struct weft_density_bin, i);

			sums[bin.crowded] += bin.messages;
		}
		assert_int_equal(arrows.estimated, crowd > 5000);
		assert_int_equal(arrows.shown->len, 1);
		assert_int_equal(g_array_index(arrows.shown, struct weft_arrow, 0).item.time,
				 END / 2);
		assert_float_equal(sums[false], 1, 0);
		assert_float_equal(sums[true], crowd, arrows.estimated ? 0.05 * (double)crowd : 0);
		g_array_unref(arrows.shown);
		g_array_unref(density.bins);
		weft_rows_clear(&rows);
		weft_lanes_free(lanes);
		weft_archive_close(archive);
	}
}

static void marks_keep_apart_however_many_there_are(void **state G_GNUC_UNUSED)
{
	struct sketch sketch = begin();
	struct weft_stream events =
		weft_stream_open(weft_builder_output(sketch.builder), WEFT_EVENTS, 3);
	uint32_t place = sketch_place(&sketch, "tick", WEFT_NONE);

	for (int64_t time = 0; time < END; time += 400)
		*weft_stream_add(&events, struct weft_event) = (struct weft_event){time, place};
	weft_stream_close(&events);

	struct weft_archive *archive = sketch_finish(&sketch);
	struct weft_overlay overlay = lay_out(archive, NULL, 0, 3999);

	assert_int_equal(overlay.shown->len, 10);
	assert_int_equal(g_array_index(overlay.shown, struct weft_mark, 0).row, 1);
	g_array_unref(overlay.shown);

	overlay = lay_out(archive, NULL, 0, END);
	assert_true(overlay.estimated);
	assert_int_equal(overlay.total, END / 400);
	assert_in_range(overlay.shown->len, 50, COLUMNS / 7);
	g_array_unref(overlay.shown);
	weft_archive_close(archive);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(an_arrow_is_cut_to_the_window),
		cmocka_unit_test(a_burst_is_thinned_and_a_lone_message_stays),
		cmocka_unit_test(many_messages_are_counted_from_a_sample),
		cmocka_unit_test(a_crowd_gives_density_and_a_lone_message_its_arrow),
		cmocka_unit_test(marks_keep_apart_however_many_there_are),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
