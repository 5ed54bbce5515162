#include "sketch.h"
#include "timeline/layout/colour.h"
#include "timeline/layout/palette.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

static void calls_are_grouped_by_kind(void **state G_GNUC_UNUSED)
{
	assert_int_equal(weft_family_of("MPI_Isend"), WEFT_FAMILY_POINT_TO_POINT);
	assert_int_equal(weft_family_of("PMPI_Waitall"), WEFT_FAMILY_WAIT);
	assert_int_equal(weft_family_of("MPI_Recv"), WEFT_FAMILY_WAIT);
	assert_int_equal(weft_family_of("mpi_neighbor_alltoallw"), WEFT_FAMILY_COLLECTIVE);
	assert_int_equal(weft_family_of("MPI_Rget_c"), WEFT_FAMILY_POINT_TO_POINT);
	assert_int_equal(weft_family_of("MPI_Cart_get"), WEFT_FAMILY_SET_UP);
	assert_int_equal(weft_family_of("MPI_Comm_split"), WEFT_FAMILY_SET_UP);
	assert_int_equal(weft_family_of("wait for input"), WEFT_FAMILY_USER);
	assert_int_equal(weft_family_of(""), WEFT_FAMILY_USER);
}

static void colours_are_kept_stable_and_distinct(void **state G_GNUC_UNUSED)
{
	static const char *const calls[] = {
		"MPI_Send",  "MPI_Irecv",    "MPI_Sendrecv", "MPI_Isend",     "MPI_Wait",
		"MPI_Recv",  "MPI_Waitall",  "MPI_Waitany",  "MPI_Allreduce", "MPI_Barrier",
		"MPI_Bcast", "MPI_Alltoall", "MPI_Reduce",   "MPI_Init",      "MPI_Finalize"};
	struct sketch sketch = sketch_begin(NULL);

	for (size_t i = 0; i < G_N_ELEMENTS(calls); i++)
		sketch_place(&sketch, calls[i], WEFT_NONE);
	for (int i = 0; i < 20; i++)
		sketch_place(&sketch, (char[]){'a' + i, 0}, WEFT_NONE);

	uint32_t own = sketch_place(&sketch, "own", 0xffff00);
	struct weft_archive *archive = sketch_finish(&sketch);
	struct weft_palette *palette = weft_palette_new(archive);

	assert_int_equal(palette->states[palette->of_region[archive->places[own].region]].colour,
			 0xffff00);
	for (size_t i = 0; i < G_N_ELEMENTS(calls); i++)
		assert_int_equal(palette->states[palette->of_region[i]].colour,
				 weft_colour_preferred(calls[i]));
	for (uint32_t i = 0; i < palette->count; i++)
		for (uint32_t k = 0; k < i; k++)
			assert_true(weft_colour_distance(palette->states[i].colour,
							 palette->states[k].colour) > 0.025);
	weft_palette_free(palette);
	weft_archive_close(archive);
}

static void a_default_gives_way_to_a_colour_of_the_trace(void **state G_GNUC_UNUSED)
{
	uint32_t taken = weft_colour_preferred("MPI_Send");

	assert_true(weft_colour_distance(weft_colour_choose("MPI_Send", &taken, 1), taken) > 0.1);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(calls_are_grouped_by_kind),
		cmocka_unit_test(colours_are_kept_stable_and_distinct),
		cmocka_unit_test(a_default_gives_way_to_a_colour_of_the_trace),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
