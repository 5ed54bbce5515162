#include "cli/commands.h"
#include "cli/options.h"
#include "edit/edit.h"
#include "text/display.h"

#include <stdio.h>

static void split(const char *path, const char *by, const char *folder, GError **error)
{
	g_autoptr(GPtrArray) written = g_ptr_array_new_with_free_func(g_free);
	struct weft_archive *archive = weft_cli_open(path, NULL, error);

	if (!archive)
		return;

	bool by_rank = by ? strcmp(by, "rank") == 0 : archive->counts[WEFT_PARTS] == 0;
	bool done = weft_cli_report_losses(weft_split(archive, by_rank, folder, written, error),
					   "a file for each rank");

	for (guint i = 0; done && i < written->len; i++) {
		g_autofree char *shown = weft_display_text(g_ptr_array_index(written, i));

		puts(shown);
	}
	weft_archive_close(archive);
}

int weft_command_split(int argc, char **argv)
{
	g_autofree char *folder = NULL;
	g_autofree char *by = NULL;
	const GOptionEntry options[] = {
		{"output", 'o', 0, G_OPTION_ARG_FILENAME, &folder,
		 "Where to put the files (default: the current folder)", "FOLDER"},
		{"by", 0, 0, G_OPTION_ARG_FILENAME, &by,
		 "trace or rank (default: trace if it was merged)", "WHAT"},
		{0},
	};
	const struct weft_usage usage = {
		.operands = "TRACE",
		.operand_count = 1,
		.summary = "Gives back the traces that were merged, or a trace for each rank, and "
			   "lists the files.",
		.examples = "Examples:\n  weft split both.weft -o parts\n  weft split app.weft "
			    "--by rank -o ranks",
		.options = options,
	};
	GError *error = NULL;

	if (weft_options_parse(&usage, &argc, &argv, &error) &&
	    (!by || g_strv_contains((const char *const[]){"trace", "rank", NULL}, by) ||
	     weft_fail_usage(&error, "--by takes trace or rank, not '%s'", by)))
		split(argv[1], by, folder ? folder : ".", &error);
	return weft_cli_finish(error);
}
