#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "formats/journal/clocks.h"

/* Samples a counter of `ghz` that advances every `step_ns`, around delays of up to `longest_ns`. */
static int64_t step_of(double ghz, double step_ns, double longest_ns)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(9);
	uint16_t samples[WEFT_STEP_SAMPLES];

	for (int i = 0; i < WEFT_STEP_SAMPLES; i++) {
		double start = g_rand_double_range(random, 0, 1e6);
		double end = start + 12 + longest_ns * i / WEFT_STEP_SAMPLES;

		samples[i] =
			(uint16_t)((int64_t)((double)(int64_t)(end / step_ns) * step_ns * ghz) -
				   (int64_t)((double)(int64_t)(start / step_ns) * step_ns * ghz));
	}
	samples[17] = 40001; /* an interrupt */
	return weft_clock_step(samples, 1 / ghz);
}

static void a_coarse_step_is_found(void **state)
{
	(void)state;
	assert_int_equal(step_of(2.4454, 10, 400), 10);
	assert_int_equal(step_of(2.4454, 10.019, 400), 10);
	assert_int_equal(step_of(0.025, 40, 400), 40);
}

static void any_other_clock_keeps_its_nanoseconds(void **state)
{
	(void)state;
	assert_int_equal(step_of(2.4454, 0.41, 400), 1);
	assert_int_equal(step_of(3, 0.67, 400), 1);
	assert_int_equal(step_of(1, 1, 400), 1);
	assert_int_equal(step_of(0.024, 41.667, 400), 1);
	assert_int_equal(step_of(2.5, 0.4, 0), 1);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_coarse_step_is_found),
		cmocka_unit_test(any_other_clock_keeps_its_nanoseconds),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
