#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "formats/kit/sorter.h"

#include <string.h>

/* Each record holds its number, and then bytes that follow from it. */
static void sort_records(int64_t count, size_t longest)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(1);
	struct weft_sorter *sorter = weft_sorter_new();
	int64_t last[4] = {INT64_MIN}, given = 0;

	for (int64_t number = 0; number < count; number++) {
		struct weft_sort_key key = {g_rand_int_range(random, -2, 2),
					    g_rand_int_range(random, 0, 99),
					    g_rand_int_range(random, 0, 3)};
		size_t extra = number * 7919 % longest;
		char *bytes = weft_sorter_add(sorter, key, sizeof number + extra);

		memcpy(bytes, &number, sizeof number);
		memset(bytes + sizeof number, (char)number, extra);
	}
	for (const struct weft_sorted *record; (record = weft_sorter_next(sorter)); given++) {
		int64_t now[4] = {record->key.first, record->key.second, record->key.third,
				  *(const int64_t *)record->bytes};
		int first_change = 0;

		while (first_change < 3 && now[first_change] == last[first_change])
			first_change++;
		assert_true(now[first_change] > last[first_change]);
		assert_int_equal(record->size, sizeof(int64_t) + now[3] * 7919 % longest);
		assert_true(record->size == sizeof(int64_t) ||
			    record->bytes[record->size - 1] == (char)now[3]);
		memcpy(last, now, sizeof now);
	}
	assert_int_equal(given, count);
	assert_null(weft_sorter_next(sorter));
	assert_true(weft_sorter_close(sorter, NULL));
}

static void sorts_stably_in_memory_and_through_a_file(void **state)
{
	(void)state;
	sort_records(0, 1);
	sort_records(1000, 30);
	sort_records(900000, 30);
	sort_records(200, 600000);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(sorts_stably_in_memory_and_through_a_file)};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
