#include "cli/commands.h"
#include "cli/options.h"
#include "edit/edit.h"

#include <sys/resource.h>

static void merge(char **paths, size_t count, const char *output, GError **error)
{
	g_autoptr(GPtrArray) archives =
		g_ptr_array_new_with_free_func((GDestroyNotify)weft_archive_close);
	struct rlimit files;

	/* Each trace keeps a descriptor. */
	if (getrlimit(RLIMIT_NOFILE, &files) == 0)
		setrlimit(RLIMIT_NOFILE, &(struct rlimit){files.rlim_max, files.rlim_max});
	for (size_t i = 0; i < count; i++) {
		struct weft_archive *archive = weft_cli_check_trace_output(paths[i], output, error)
						       ? weft_cli_open(paths[i], NULL, error)
						       : NULL;

		if (!archive)
			return;
		g_ptr_array_add(archives, archive);
	}
	weft_cli_report_losses(
		weft_merge((struct weft_archive **)archives->pdata, paths, count, output, error),
		output);
}

int weft_command_merge(int argc, char **argv)
{
	g_autofree char *output = NULL;
	const struct weft_usage usage = {
		.operands = "TRACE... -o OUT",
		.operand_count = 1,
		.takes_more = true,
		.summary = "Puts traces of any formats into one file, side by side. Each keeps its "
			   "own times.",
		.examples = "Example:\n  weft merge before.weft after.weft -o both.weft",
		.options = (const GOptionEntry[]){WEFT_OUTPUT_OPTION(output), {0}},
	};
	GError *error = NULL;

	if (weft_options_parse(&usage, &argc, &argv, &error))
		merge(argv + 1, (size_t)argc - 1, output, &error);
	return weft_cli_finish(error);
}
