#include "timeline/layout/ruler.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

static void expect_ruler(int64_t from, int64_t to, uint32_t columns, const char *origin,
			 const char *labels)
{
	struct weft_ruler ruler = weft_ruler_lay_out(from, to, columns);
	g_autoptr(GString) found = g_string_new(NULL);

	for (guint i = 0; i < ruler.ticks->len; i++)
		g_string_append_printf(found, "%s;",
				       g_array_index(ruler.ticks, struct weft_tick, i).label);
	assert_string_equal(found->str, labels);
	assert_string_equal(ruler.origin, origin);
	g_array_unref(ruler.ticks);
}

static void labels_are_round_and_have_units(void **state G_GNUC_UNUSED)
{
	expect_ruler(0, 1700000000, 400, "", "0.0 s;0.5 s;1.0 s;1.5 s;");
	expect_ruler(12300, 17000, 400, "", "13 µs;14 µs;15 µs;16 µs;17 µs;");
	expect_ruler(-2500000, 1000000, 400, "", "−2 ms;−1 ms;0 ms;1 ms;");
	expect_ruler(7, 9, 1000, "", "7 ns;8 ns;9 ns;");
}

static void a_deep_zoom_counts_from_an_origin(void **state G_GNUC_UNUSED)
{
	expect_ruler(10800000000000, 10800000000200, 400, "10800 s",
		     "+0 ns;+50 ns;+100 ns;+150 ns;+200 ns;");
	expect_ruler(10800000123410, 10800000123610, 400, "10800.000123 s",
		     "+450 ns;+500 ns;+550 ns;+600 ns;");
}

static void any_window_gets_a_few_short_labels(void **state G_GNUC_UNUSED)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(3);

	for (int i = 0; i < 5000; i++) {
		int64_t from = (int64_t)g_rand_int(random) << 16 >> g_rand_int_range(random, 0, 48);
		int64_t length =
			1 + ((int64_t)g_rand_int(random) << 16 >> g_rand_int_range(random, 0, 48));
		struct weft_ruler ruler = weft_ruler_lay_out(from, from + length, 1000);

		assert_in_range(ruler.ticks->len, 2, 14);
		for (guint k = 0; k < ruler.ticks->len; k++) {
			struct weft_tick tick = g_array_index(ruler.ticks, struct weft_tick, k);

			assert_in_range(tick.time, from, from + length);
			assert_in_range(g_utf8_strlen(tick.label, -1), 3, 10);
		}
		g_array_unref(ruler.ticks);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(labels_are_round_and_have_units),
		cmocka_unit_test(a_deep_zoom_counts_from_an_origin),
		cmocka_unit_test(any_window_gets_a_few_short_labels),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
