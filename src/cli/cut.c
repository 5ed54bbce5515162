#include "cli/commands.h"
#include "cli/options.h"
#include "edit/edit.h"

int weft_command_cut(int argc, char **argv)
{
	g_autofree char *output = NULL;
	const struct weft_usage usage = {
		.operands = "TRACE -o OUT",
		.operand_count = 1,
		.summary = "Keeps a window of time, or some ranks. What is open at the edges is "
			   "clipped.",
		.examples = "Example:\n  weft cut app.weft --from 1.2s --to 1.5s --ranks 0-7 -o "
			    "step.weft",
		.options = (const GOptionEntry[]){WEFT_OUTPUT_OPTION(output), {0}},
	};
	struct weft_selection selection;
	struct weft_archive *archive = NULL;
	GError *error = NULL;

	if (weft_options_parse_selection(&usage, &argc, &argv, &selection, &error) &&
	    weft_cli_check_trace_output(argv[1], output, &error) &&
	    (archive = weft_cli_open(argv[1], &selection, &error)))
		weft_cli_report_losses(weft_cut(archive, &selection, output, &error), output);
	weft_archive_close(archive);
	weft_selection_clear(&selection);
	return weft_cli_finish(error);
}
