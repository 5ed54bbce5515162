#include "analysis/check/check.h"
#include "analysis/units.h"
#include "cli/commands.h"
#include "cli/options.h"
#include "cli/print.h"
#include "formats/open.h"

#include <inttypes.h>
#include <stdio.h>

static const struct {
	const char *name;
	const char *things; /* that it counts */
} checks[WEFT_CHECKS] = {
	[WEFT_CHECK_CHECKSUMS] = {"checksums", "bytes"},
	[WEFT_CHECK_NESTING] = {"nesting", "spans, events and samples"},
	[WEFT_CHECK_TOTALS] = {"totals", "stored sums and counts"},
	[WEFT_CHECK_PAIRING] = {"pairing", "sends and receives"},
	[WEFT_CHECK_CALLS] = {"calls", "references to calls"},
	[WEFT_CHECK_ORDER] = {"order", "messages"},
	[WEFT_CHECK_COLLECTIVES] = {"collectives", "collective calls"},
	[WEFT_CHECK_CAUSALITY] = {"causality", "dependencies"},
};

static void print_json(const struct weft_archive *archive, const struct weft_check_report *report,
		       bool sound)
{
	printf("{\n  \"ok\": %s,\n  \"checks\": [", sound ? "true" : "false");
	for (int check = 0; check < WEFT_CHECKS; check++) {
		const struct weft_check_result *result = &report->results[check];

		printf("%s\n    {\"name\": \"%s\", \"checked\": %" PRId64 ", \"faults\": %" PRId64
		       ", \"excused\": %" PRId64 ", \"examples\": [",
		       check > 0 ? "," : "", checks[check].name, result->checked, result->faults,
		       result->excused);
		for (uint32_t i = 0; i < result->example_count; i++)
			weft_print_json_text(i > 0 ? ", " : "", result->examples[i], "");
		printf("]}");
	}
	printf("\n  ],\n");
	weft_print_json_gaps(archive);
	printf("}\n");
}

static void print_result(enum weft_check check, const struct weft_check_result *result)
{
	g_autoptr(GString) line = g_string_new(result->checked > 0 ? "ok" : "nothing checked");

	if (result->faults > 0)
		g_string_printf(line, "%s FAULT%s", weft_count_label(result->faults).text,
				result->faults > 1 ? "S" : "");
	if (result->checked > 0)
		g_string_append_printf(line, " in %s %s", weft_count_label(result->checked).text,
				       checks[check].things);
	if (result->excused > 0)
		g_string_append_printf(line, "; %s without a partner, for a reason given below",
				       weft_count_label(result->excused).text);
	weft_print_line(checks[check].name, "%s", line->str);
	for (uint32_t i = 0; i < result->example_count; i++)
		weft_print_line("", "  %s", result->examples[i]);
}

int weft_command_check(int argc, char **argv)
{
	struct weft_format_flags flags = {0};
	const struct weft_usage usage = {
		.operands = "TRACE",
		.operand_count = 1,
		.summary = "Reads all of a trace and verifies its checksums, nesting, totals, "
			   "pairing and causality.\n"
			   "The exit status is 1 if there is a fault.",
		.examples = "Example:\n  weft check app.weft",
		.options = (const GOptionEntry[]){WEFT_JSON_OPTION(flags), {0}},
	};
	struct weft_archive *archive = NULL;
	struct weft_check_report report;
	GError *error = NULL;

	if (!weft_options_parse(&usage, &argc, &argv, &error) ||
	    !(archive = weft_trace_open(argv[1], weft_cli_read_options(), &error)))
		return weft_cli_finish(error);

	bool sound = weft_check_run(archive, &report);

	if (flags.json) {
		print_json(archive, &report, sound);
	} else {
		for (int check = 0; check < WEFT_CHECKS; check++)
			print_result(check, &report.results[check]);
		weft_print_gaps(archive);
	}
	weft_check_report_clear(&report);
	weft_archive_close(archive);
	fflush(stdout);
	if (!sound)
		weft_fail(&error, "%s did not pass the check", argv[1]);
	return weft_cli_finish(error);
}
