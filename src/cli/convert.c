#include "cli/commands.h"
#include "cli/options.h"
#include "formats/open.h"

int weft_command_convert(int argc, char **argv)
{
	const struct weft_usage usage = {
		.operands = "IN OUT",
		.operand_count = 2,
		.summary = "Writes a trace in the format that OUT's ending names: .weft, .paje, "
			   ".otf2, .json, .litl or\n.clog2. With .gz after it, the file is "
			   "compressed.",
		.examples = "Examples:\n  weft convert app.weft perfetto.json\n  weft convert "
			    "scorep/traces.otf2 run.weft",
		.options = (const GOptionEntry[]){{0}},
	};
	GError *error = NULL;

	if (weft_options_parse(&usage, &argc, &argv, &error) &&
	    weft_cli_check_trace_output(argv[1], argv[2], &error))
		weft_cli_report_losses(weft_trace_convert(argv[1], argv[2], weft_cli_read_options(),
							  weft_cli_warn, &error),
				       argv[2]);
	return weft_cli_finish(error);
}
