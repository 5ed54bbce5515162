/* Finding the application in a command line. `cat` plays it; `sort` and `true` are decoys. */
#include "launch/command.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static void finds_the_application(void **state G_GNUC_UNUSED)
{
	static const struct {
		const char *line;
		bool has_launcher;
	} cases[] = {
		{"cat mpirun sort", false},
		{"env A=1 timeout 5 cat sort", false},
		{"mpirun -n 4 cat -n sort", true},
		{"mpirun --oversubscribe cat", true},
		{"mpirun --mca some_flag true --map-by sort -x sort cat", true},
		{"nice mpiexec -genv A true -launcher-exec sort --bind-to=core cat", true},
	};

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		g_auto(GStrv) words = g_strsplit(cases[i].line, " ", -1);
		struct weft_command_outline outline = weft_command_outline(words);

		assert_string_equal(words[outline.application], "cat");
		assert_int_equal(outline.has_launcher, cases[i].has_launcher);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {cmocka_unit_test(finds_the_application)};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
