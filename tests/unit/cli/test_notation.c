/* Numbers, times, rank lists and names, to and from text. */
#include "analysis/selection.h"
#include "analysis/units.h"
#include "text/display.h"
#include "text/encode.h"

#include <inttypes.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static void labels_round_across_units(void **state G_GNUC_UNUSED)
{
	assert_string_equal(weft_duration_label(999).text, "999 ns");
	assert_string_equal(weft_duration_label(-1500).text, "-1.50 us");
	assert_string_equal(weft_duration_label(9996).text, "10.0 us");
	assert_string_equal(weft_duration_label(999600).text, "1.00 ms");
	assert_string_equal(weft_duration_label(INT64_MAX).text, "9223372037 s");
	assert_string_equal(weft_size_label(20345678).text, "20.3 MB");
	assert_string_equal(weft_count_label(100).text, "100");
	assert_string_equal(weft_count_label(INT64_MIN).text, "-9,223,372,036,854,775,808");
	assert_string_equal(weft_share_label(1, 8).text, "12.5%");
	assert_string_equal(weft_share_label(1, 1e6).text, "<0.1%");
	assert_string_equal(weft_share_label(99999, 1e5).text, ">99.9%");
	assert_string_equal(weft_share_label(0, 0).text, "-");
}

static void times_are_read_exactly(void **state G_GNUC_UNUSED)
{
	static const struct {
		const char *text;
		int64_t ns;
	} good[] = {
		{"0", 0},
		{"2", 2000000000},
		{"1.5ms", 1500000},
		{".25 us", 250},
		{"-3ns", -3},
		{"1.5ns", 2},
		{"1.49ns", 1},
		{"0.5min", 30000000000},
		{"1h", 3600000000000},
		{"1700000000.123456789s", 1700000000123456789},
	};
	static const char *const bad[] = {"",      "s",           ".",
					  "1e3",   "nan",         "1 days",
					  "1.2.3", "9999999999s", "99999999999999999999ns"};
	int64_t ns;

	for (size_t i = 0; i < G_N_ELEMENTS(good); i++) {
		assert_true(weft_time_parse(good[i].text, &ns, NULL));
		assert_int_equal(ns, good[i].ns);
	}
	for (size_t i = 0; i < G_N_ELEMENTS(bad); i++)
		assert_false(weft_time_parse(bad[i], &ns, NULL));
}

static void rank_lists(void **state G_GNUC_UNUSED)
{
	static const char *const bad[] = {"",    ",",     "1,", "-1",        "1-",
					  "3-2", "1-2-3", "a",  "4294967295"};
	struct weft_ranks *ranks = weft_ranks_parse("4-7, 0,2", NULL);

	for (uint32_t rank = 0; rank < 10; rank++)
		assert_int_equal(weft_ranks_contain(ranks, rank), "1010111100"[rank] == '1');
	assert_false(weft_ranks_contain(ranks, WEFT_NONE));
	weft_ranks_free(ranks);
	for (size_t i = 0; i < G_N_ELEMENTS(bad); i++)
		assert_null(weft_ranks_parse(bad[i], NULL));
}

static void text_is_made_safe(void **state G_GNUC_UNUSED)
{
	g_autofree char *shown = weft_display_text("é\n\033\xc2\x9b\xff\xe6\x97");

	assert_string_equal(shown, "é\\n\\x1b\\u009b\\xff\\xe6\\x97");
	assert_int_equal(weft_display_width("a日e\xcc\x81"), 4);
}

static const char *terminated(GString *out)
{
	return g_string_append_c(out, '\0')->str;
}

static void integers_of_every_length(void **state G_GNUC_UNUSED)
{
	g_autoptr(GString) out = g_string_new(NULL);
	uint64_t ten = 1;

	for (int bit = 0; bit < 64; bit++, ten *= 10) {
		const uint64_t values[] = {ten - 1, ten, UINT64_C(1) << bit, UINT64_MAX >> bit};

		for (size_t i = 0; i < G_N_ELEMENTS(values); i++) {
			g_autofree char *wanted = g_strdup_printf("%" PRIu64, values[i]);

			weft_encode_unsigned(g_string_truncate(out, 0), values[i]);
			assert_string_equal(terminated(out), wanted);
		}
	}
	weft_encode_fixed(g_string_truncate(out, 0), -42, 9);
	assert_string_equal(terminated(out), "-0.000000042");
}

static void doubles_read_back(void **state G_GNUC_UNUSED)
{
	g_autoptr(GString) out = g_string_new(NULL);
	g_autoptr(GRand) chance = g_rand_new_with_seed(1);

	for (int i = 0; i < 100000; i++) {
		double short_one = (int32_t)g_rand_int(chance) / pow(10, i % 13);
		double any = ldexp(g_rand_double(chance), g_rand_int_range(chance, -80, 80));
		double value = i % 2 ? short_one : any;

		weft_encode_real(g_string_truncate(out, 0), WEFT_FORMAT_JSON, value);
		assert_true(g_ascii_strtod(terminated(out), NULL) == value);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(labels_round_across_units),
		cmocka_unit_test(times_are_read_exactly),
		cmocka_unit_test(rank_lists),
		cmocka_unit_test(text_is_made_safe),
		cmocka_unit_test(integers_of_every_length),
		cmocka_unit_test(doubles_read_back),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
