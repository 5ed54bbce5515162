#include "sketch.h"
#include "timeline/figure/raster.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#define HOURS_3 INT64_C(10800000000000)

struct row {
	struct weft_archive *archive;
	struct weft_palette *palette;
	struct weft_columns columns;
	GArray *cells;
};

/* Lays out all lanes as one row. */
static struct row lay_out(struct sketch *sketch, int64_t from, int64_t to, uint32_t columns)
{
	struct row row = {.archive = sketch_finish(sketch)};
	struct weft_lanes *lanes = weft_lanes_new(row.archive, NULL);
	struct weft_view view = {row.archive, lanes, from, to, columns, NULL};

	row.palette = weft_palette_new(row.archive);
	assert_true(weft_columns_read(&view, row.palette, &(struct weft_row){.lanes = lanes->count},
				      &row.columns, NULL));
	row.cells = weft_cells_lay_out(&row.columns);
	weft_lanes_free(lanes);
	return row;
}

static void clear(struct row *row)
{
	g_array_unref(row->cells);
	weft_columns_clear(&row->columns);
	weft_palette_free(row->palette);
	weft_archive_close(row->archive);
}

static void expect_cell(const struct row *row, guint index, const char *name, double left,
			double right, double low, double high)
{
	assert_true(index < row->cells->len);

	struct weft_cell cell = g_array_index(row->cells, struct weft_cell, index);

	assert_string_equal(row->palette->states[cell.state].name, name);
	assert_float_equal(cell.left, left, 1e-4);
	assert_float_equal(cell.right, right, 1e-4);
	assert_float_equal(cell.low, low, 1e-4);
	assert_float_equal(cell.high, high, 1e-4);
}

static void wide_spans_keep_their_edges_late_in_a_run(void **state G_GNUC_UNUSED)
{
	struct sketch sketch = sketch_begin(NULL);
	struct weft_track_writer track =
		sketch_track(&sketch, sketch_rank(&sketch, 0, HOURS_3 + 55, HOURS_3 + 901), NULL);

	sketch_span(&track, sketch_place(&sketch, "MPI_Recv", WEFT_NONE), HOURS_3 + 123,
		    HOURS_3 + 452);
	sketch_span(&track, sketch_place(&sketch, "MPI_Send", WEFT_NONE), HOURS_3 + 455,
		    HOURS_3 + 901);
	weft_track_writer_close(&track, HOURS_3 + 901);

	struct row row = lay_out(&sketch, HOURS_3, HOURS_3 + 1000, 100);

	assert_int_equal(row.cells->len, 6);
	expect_cell(&row, 0, "no record", 0, 5.5, 0, 1);
	expect_cell(&row, 1, "outside MPI", 5.5, 12.3, 0, 1);
	expect_cell(&row, 2, "MPI_Recv", 12.3, 45.2, 0, 1);
	expect_cell(&row, 3, "outside MPI", 45.2, 45.5, 0, 1);
	expect_cell(&row, 4, "MPI_Send", 45.5, 90.1, 0, 1);
	expect_cell(&row, 5, "no record", 90.1, 100, 0, 1);
	clear(&row);
}

static void dense_spans_stack_by_share_in_order_of_family(void **state G_GNUC_UNUSED)
{
	enum {
		PERIOD = 64,
		END = PERIOD * 65536
	};
	struct sketch sketch = sketch_begin(NULL);
	struct weft_track_writer track =
		sketch_track(&sketch, sketch_rank(&sketch, 0, 0, END), NULL);
	uint32_t barrier = sketch_place(&sketch, "MPI_Barrier", WEFT_NONE);
	uint32_t send = sketch_place(&sketch, "MPI_Send", WEFT_NONE);

	for (int64_t time = 0; time < END; time += PERIOD) {
		sketch_span(&track, barrier, time, time + 32);
		sketch_span(&track, send, time + 56, time + PERIOD);
	}
	weft_track_writer_close(&track, END);

	struct row row = lay_out(&sketch, 0, END, 64);

	assert_int_equal(row.cells->len, 3);
	expect_cell(&row, 0, "MPI_Send", 0, 64, 0, 0.125);
	expect_cell(&row, 1, "MPI_Barrier", 0, 64, 0.125, 0.625);
	expect_cell(&row, 2, "outside MPI", 0, 64, 0.625, 1);
	clear(&row);
}

static void a_brief_interruption_does_not_break_a_label(void **state G_GNUC_UNUSED)
{
	struct sketch sketch = sketch_begin(NULL);
	struct weft_track_writer track =
		sketch_track(&sketch, sketch_rank(&sketch, 0, 0, 1000), NULL);

	for (int64_t time = 0; time < 1000; time += 50)
		sketch_span(&track, sketch_place(&sketch, "MPI_Test", WEFT_NONE), time + 1,
			    time + 50);
	weft_track_writer_close(&track, 1000);

	struct row row = lay_out(&sketch, 0, 1000, 100);
	g_autoptr(GArray) cells = row.cells;

	row.cells = weft_cells_find_stretches(cells, 20);
	assert_int_equal(row.cells->len, 1);
	expect_cell(&row, 0, "MPI_Test", 0.1, 100, 0, 1);
	clear(&row);
}

static void merged_lanes_weigh_the_same(void **state G_GNUC_UNUSED)
{
	struct sketch sketch = sketch_begin(NULL);

	for (uint32_t rank = 0; rank < 4; rank++) {
		uint32_t thread = sketch_rank(&sketch, rank, 0, rank == 3 ? 0 : 100);
		struct weft_track_writer track = sketch_track(&sketch, thread, NULL);

		if (rank == 0)
			sketch_span(&track, sketch_place(&sketch, "work", WEFT_NONE), 0, 100);
		weft_track_writer_close(&track, 0);
	}

	struct row row = lay_out(&sketch, 0, 100, 10);

	expect_cell(&row, 0, "work", 0, 10, 0, 0.25);
	expect_cell(&row, 1, "outside any region", 0, 10, 0.25, 0.75);
	expect_cell(&row, 2, "no record", 0, 10, 0.75, 1);
	clear(&row);
}

static void every_column_has_the_true_areas(void **state G_GNUC_UNUSED)
{
	enum {
		COLUMNS = 500,
		WIDTH = 40,
		NAMES = 12
	};
	static int expected[COLUMNS][NAMES];
	static double found[COLUMNS][NAMES];
	g_autoptr(GRand) random = g_rand_new_with_seed(7);
	struct sketch sketch = sketch_begin(NULL);
	struct weft_track_writer track =
		sketch_track(&sketch, sketch_rank(&sketch, 0, 0, COLUMNS * WIDTH), NULL);

	for (int time = 0, end; time < COLUMNS * WIDTH; time = end) {
		int name = g_rand_int_range(random, 0, NAMES);
		int longest = g_rand_int_range(random, 0, 12) ? 6 : 6 * WIDTH;
		int length = g_rand_int_range(random, 1, longest);

		end = MIN(time + length, COLUMNS * WIDTH);
		sketch_span(&track, sketch_place(&sketch, (char[]){'a' + name, 0}, WEFT_NONE), time,
			    end);
		for (int moment = time; moment < end; moment++)
			expected[moment / WIDTH][name]++;
	}
	weft_track_writer_close(&track, COLUMNS * WIDTH);

	struct row row = lay_out(&sketch, 0, COLUMNS * WIDTH, COLUMNS);

	for (guint i = 0; i < row.cells->len; i++) {
		struct weft_cell cell = g_array_index(row.cells, struct weft_cell, i);

		assert_true(cell.state < row.palette->outside);
		for (int x = (int)cell.left; x < cell.right; x++)
			found[x][*row.palette->states[cell.state].name - 'a'] +=
				(MIN(cell.right, x + 1) - MAX(cell.left, x)) *
				(cell.high - cell.low);
	}
	for (int x = 0; x < COLUMNS; x++)
		for (int name = 0; name < NAMES; name++)
			assert_float_equal(found[x][name] * WIDTH, expected[x][name], 0.01);
	clear(&row);
}

enum {
	CROWD_LANES = 40,
	CROWD_COLUMNS = 300,
	CROWD_WIDTH = 37,
	CROWD_NAMES = 400,
};

/* Counts the nanoseconds of each name in each column. A few names are common and most are rare. */
static void add_crowded_lane(struct sketch *sketch, uint32_t rank, int (*expected)[CROWD_NAMES])
{
	const int stop = CROWD_COLUMNS * CROWD_WIDTH;
	g_autoptr(GRand) random = g_rand_new_with_seed(rank);
	struct weft_track_writer track =
		sketch_track(sketch, sketch_rank(sketch, rank, -100, stop + 1000), NULL);

	for (int time = -100, end; time < stop; time = end) {
		int name = g_rand_int_range(random, 0,
					    g_rand_int_range(random, 0, 20) ? 40 : CROWD_NAMES);
		g_autofree char *text = g_strdup_printf("%d", name);

		end = time + g_rand_int_range(random, 1, g_rand_int_range(random, 0, 20) ? 9 : 300);
		sketch_span(&track, sketch_place(sketch, text, WEFT_NONE), time, end);
		for (int moment = MAX(time, 0); moment < MIN(end, stop); moment++)
			expected[moment / CROWD_WIDTH][name]++;
	}
	weft_track_writer_close(&track, stop);
}

static void expect_mean_colours(const struct row *row, int (*expected)[CROWD_NAMES])
{
	g_autofree struct weft_image *image = weft_image_new(CROWD_COLUMNS, 2);

	weft_raster_blend(image, 1, &row->columns, row->palette);
	for (uint32_t x = 0; x < CROWD_COLUMNS; x++) {
		for (int shift = 0; shift < 24; shift += 8) {
			double sum = 0;

			for (uint32_t i = 0; i < row->palette->first_gap; i++) {
				const struct weft_state *state = &row->palette->states[i];

				sum += expected[x][strtol(state->name, NULL, 10)] *
				       (state->colour >> shift & 0xff);
			}
			assert_float_equal((image->pixels[CROWD_COLUMNS + x] >> shift & 0xff),
					   (sum / CROWD_LANES / CROWD_WIDTH), 0.501);
		}
	}
}

static void merged_lanes_of_many_states_have_the_true_shares(void **state G_GNUC_UNUSED)
{
	static int expected[CROWD_COLUMNS][CROWD_NAMES];
	struct sketch sketch = sketch_begin(NULL);

	for (uint32_t rank = 0; rank < CROWD_LANES; rank++)
		add_crowded_lane(&sketch, rank, expected);

	struct row row = lay_out(&sketch, 0, CROWD_COLUMNS * CROWD_WIDTH, CROWD_COLUMNS);

	for (uint32_t x = 0; x < CROWD_COLUMNS; x++) {
		int total = 0;

		for (uint32_t i = row.columns.first[x]; i < row.columns.first[x + 1]; i++) {
			const struct weft_share *share = &row.columns.shares[i];
			int ns = expected[x]
					 [strtol(row.palette->states[share->state].name, NULL, 10)];

			assert_true(i == row.columns.first[x] || share[-1].state < share->state);
			assert_true(ns > 0);
			assert_float_equal(share->share * CROWD_LANES * CROWD_WIDTH, ns, 1e-3);
			total += ns;
		}
		assert_int_equal(total, CROWD_LANES * CROWD_WIDTH);
	}
	expect_mean_colours(&row, expected);
	clear(&row);
}

static void a_flame_has_a_tier_for_each_depth(void **state G_GNUC_UNUSED)
{
	struct sketch sketch = sketch_begin(NULL);
	struct weft_track_writer track =
		sketch_track(&sketch, sketch_rank(&sketch, 0, 0, 100), NULL);

	weft_track_enter(&track, 10, sketch_place(&sketch, "solve", WEFT_NONE));
	weft_track_enter(&track, 20, sketch_place(&sketch, "step", WEFT_NONE));
	sketch_span(&track, sketch_place(&sketch, "too deep", WEFT_NONE), 30, 40);
	weft_track_leave(&track, 50, 0);
	weft_track_writer_close(&track, 80);
	sketch.killed = true;

	struct row row = lay_out(&sketch, 0, 100, 100);
	struct weft_lanes *lanes = weft_lanes_new(row.archive, NULL);
	struct weft_view view = {row.archive, lanes, 0, 100, 100, NULL};
	struct weft_row flame = {.lanes = 1, .tiers = 2};
	struct weft_columns tiers[2];

	assert_true(weft_columns_read_tiers(&view, row.palette, &flame, tiers, NULL));
	assert_int_equal(weft_columns_cost(&view, &flame), 3);
	g_array_unref(row.cells);
	row.cells = weft_cells_lay_out(&tiers[0]);
	expect_cell(&row, 0, "outside any region", 0, 10, 0, 1);
	expect_cell(&row, 1, "solve", 10, 80, 0, 1);
	expect_cell(&row, 2, "no record", 80, 100, 0, 1);
	assert_string_equal(row.palette->states[tiers[0].unfinished].name, "solve");
	g_array_unref(row.cells);
	row.cells = weft_cells_lay_out(&tiers[1]);
	expect_cell(&row, 0, "no record", 0, 20, 0, 1);
	expect_cell(&row, 1, "step", 20, 50, 0, 1);
	expect_cell(&row, 2, "no record", 50, 100, 0, 1);
	assert_int_equal(tiers[1].unfinished, WEFT_NONE);
	weft_columns_clear(&tiers[0]);
	weft_columns_clear(&tiers[1]);
	weft_lanes_free(lanes);
	clear(&row);
}

static void the_innermost_unfinished_span_is_reported(void **state G_GNUC_UNUSED)
{
	struct sketch sketch = sketch_begin(NULL);
	struct weft_track_writer track =
		sketch_track(&sketch, sketch_rank(&sketch, 0, 0, 90), NULL);

	weft_track_enter(&track, 0, sketch_place(&sketch, "solve", WEFT_NONE));
	weft_track_enter(&track, 40, sketch_place(&sketch, "MPI_Recv", WEFT_NONE));
	weft_track_writer_close(&track, 40);
	sketch.killed = true;

	struct row row = lay_out(&sketch, 0, 100, 10);

	assert_string_equal(row.palette->states[row.columns.unfinished].name, "MPI_Recv");
	assert_float_equal(row.columns.unfinished_from, 4, 1e-6);
	expect_cell(&row, 1, "no record", 4, 10, 0, 1);
	clear(&row);
}

static void add_gap(struct sketch *sketch, uint32_t location, struct weft_gap gap)
{
	struct weft_stream gaps =
		weft_stream_open(weft_builder_output(sketch->builder), WEFT_GAPS, location);

	*weft_stream_add(&gaps, struct weft_gap) = gap;
	weft_stream_close(&gaps);
}

static void a_gap_takes_only_what_the_spans_of_its_lane_leave(void **state G_GNUC_UNUSED)
{
	struct sketch sketch = sketch_begin(NULL);

	for (uint32_t rank = 0; rank < 4; rank++) {
		uint32_t thread = sketch_rank(&sketch, rank, 0, 100);
		struct weft_track_writer track = sketch_track(&sketch, thread, NULL);

		if (rank == 0)
			sketch_span(&track, sketch_place(&sketch, "work", WEFT_NONE), 0, 100);
		if (rank < 3)
			add_gap(&sketch, thread,
				(struct weft_gap){0, 100,
						  rank < 2 ? WEFT_GAP_PAUSED : WEFT_GAP_LOST});
		weft_track_writer_close(&track, 100);
	}

	struct row row = lay_out(&sketch, 0, 100, 10);

	expect_cell(&row, 0, "work", 0, 10, 0, 0.25);
	expect_cell(&row, 1, "recording paused", 0, 10, 0.25, 0.5);
	expect_cell(&row, 2, "records lost", 0, 10, 0.5, 0.75);
	expect_cell(&row, 3, "outside any region", 0, 10, 0.75, 1);
	clear(&row);
}

static void folded_polls_get_their_busy_share_at_any_zoom(void **state G_GNUC_UNUSED)
{
	for (int64_t length = 10; length <= 1000000; length *= 10) {
		struct sketch sketch = sketch_begin(NULL);
		struct weft_track_writer track =
			sketch_track(&sketch, sketch_rank(&sketch, 0, 0, 1000000), NULL);

		weft_track_enter(&track, 0, sketch_place(&sketch, "work", WEFT_NONE));
		weft_track_add_folded(&track, 0, 1000000,
				      sketch_place(&sketch, "MPI_Test", WEFT_NONE), 1000, 750000);
		weft_track_leave(&track, 1000000, 0);
		weft_track_writer_close(&track, 1000000);

		struct row row = lay_out(&sketch, 500000 - length / 2, 500000 + length / 2, 100);

		expect_cell(&row, 0, "MPI_Test", 0, 100, 0, 0.25);
		expect_cell(&row, 1, "work", 0, 100, 0.25, 1);
		clear(&row);
	}
}

static uint32_t add_location(struct sketch *sketch, uint32_t parent, uint32_t kind,
			     const char *name, uint32_t rank, uint32_t thread)
{
	struct weft_location location = {.parent = parent,
					 .kind = kind,
					 .name = weft_builder_text(sketch->builder, name),
					 .rank = rank,
					 .thread = thread};

	return weft_builder_add(sketch->builder, WEFT_LOCATIONS, &location);
}

static void add_track(struct sketch *sketch, uint32_t location, const char *name)
{
	struct weft_track_writer track = sketch_track(sketch, location, name);

	weft_track_writer_close(&track, 0);
}

static void expect_labels(struct sketch *sketch, const char *expected)
{
	struct weft_archive *archive = sketch_finish(sketch);
	struct weft_lanes *lanes = weft_lanes_new(archive, NULL);
	g_autoptr(GString) labels = g_string_new(NULL);

	for (uint32_t i = 0; i < lanes->count; i++)
		g_string_append_printf(labels, "%s;", lanes->items[i].label);
	assert_string_equal(labels->str, expected);
	weft_lanes_free(lanes);
	weft_archive_close(archive);
}

static void ranks_are_in_order_across_hosts(void **state G_GNUC_UNUSED)
{
	struct sketch sketch = sketch_begin(NULL);
	const uint32_t ranks[] = {10, 2, 9};

	for (size_t i = 0; i < G_N_ELEMENTS(ranks); i++) {
		uint32_t host = add_location(&sketch, WEFT_NONE, WEFT_LOCATION_HOST, "n", WEFT_NONE,
					     WEFT_NONE);
		uint32_t process = add_location(&sketch, host, WEFT_LOCATION_PROCESS, "p", ranks[i],
						WEFT_NONE);

		for (uint32_t thread = ranks[i] == 9 ? 2 : 1; thread-- > 0;)
			add_track(&sketch,
				  add_location(&sketch, process, WEFT_LOCATION_THREAD, "", ranks[i],
					       thread),
				  NULL);
	}
	expect_labels(&sketch, "rank 2;rank 9 / thread 0;rank 9 / thread 1;rank 10;");
}

static uint32_t add_group(struct sketch *sketch, uint32_t parent, const char *name)
{
	return add_location(sketch, parent, WEFT_LOCATION_GROUP, name, WEFT_NONE, WEFT_NONE);
}

static void other_locations_follow_their_tree(void **state G_GNUC_UNUSED)
{
	struct sketch sketch = sketch_begin(NULL);
	uint32_t west = add_group(&sketch, WEFT_NONE, "west");
	uint32_t east = add_group(&sketch, WEFT_NONE, "east");
	uint32_t east_core = add_group(&sketch, east, "core");
	uint32_t west_core = add_group(&sketch, west, "core");

	add_track(&sketch, east_core, "task");
	add_track(&sketch, west_core, "task");
	add_track(&sketch, east, "power");
	add_track(&sketch, west_core, "memory");
	expect_labels(&sketch, "west / core / task;west / core / memory;east;east / core;");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(wide_spans_keep_their_edges_late_in_a_run),
		cmocka_unit_test(dense_spans_stack_by_share_in_order_of_family),
		cmocka_unit_test(a_brief_interruption_does_not_break_a_label),
		cmocka_unit_test(merged_lanes_weigh_the_same),
		cmocka_unit_test(every_column_has_the_true_areas),
		cmocka_unit_test(merged_lanes_of_many_states_have_the_true_shares),
		cmocka_unit_test(a_flame_has_a_tier_for_each_depth),
		cmocka_unit_test(the_innermost_unfinished_span_is_reported),
		cmocka_unit_test(a_gap_takes_only_what_the_spans_of_its_lane_leave),
		cmocka_unit_test(folded_polls_get_their_busy_share_at_any_zoom),
		cmocka_unit_test(ranks_are_in_order_across_hosts),
		cmocka_unit_test(other_locations_follow_their_tree),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
