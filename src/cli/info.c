#include "analysis/census.h"
#include "analysis/units.h"
#include "cli/commands.h"
#include "cli/options.h"
#include "cli/print.h"
#include "formats/open.h"

#include <inttypes.h>
#include <stdio.h>

static void print_json(const struct weft_archive *archive)
{
	const struct weft_overview *overview = archive->overview;
	struct weft_census census = weft_census_take(archive);
	const struct {
		const char *name;
		int64_t value;
	} figures[] = {
		{"start_ns", overview->start},
		{"duration_ns", overview->end - overview->start},
		{"resolution_ns", overview->tick_ns},
		{"wall_time_ns", overview->wall_time_ns},
		{"hosts", census.hosts},
		{"jobs", census.jobs},
		{"processes", census.processes},
		{"ranks", census.ranks},
		{"locations", census.locations},
		{"spans", overview->calls},
		{"events", overview->events},
		{"counter_samples", overview->counter_samples},
		{"messages", overview->messages},
		{"message_bytes", overview->message_bytes},
		{"unmatched_sends", overview->unmatched_sends},
		{"unmatched_receives", overview->unmatched_receives},
		{"collectives", overview->collectives},
		{"archive_bytes", (int64_t)archive->file_size},
	};

	weft_print_json_text("{\n  \"format\": ", weft_archive_text(archive, overview->format),
			     ",\n");
	weft_print_json_text("  \"time_unit\": ", weft_archive_text(archive, overview->time_unit),
			     ",\n");
	weft_print_json_text("  \"command\": ", weft_archive_text(archive, overview->command),
			     ",\n");
	for (size_t i = 0; i < G_N_ELEMENTS(figures); i++)
		printf("  \"%s\": %" PRId64 ",\n", figures[i].name, figures[i].value);
	if (overview->clock_error_ns < 0)
		printf("  \"clock_error_ns\": null,\n");
	else
		printf("  \"clock_error_ns\": %" PRId64 ",\n", overview->clock_error_ns);
	weft_print_json_gaps(archive);
	printf("}\n");
}

static void print_count(const char *label, int64_t count)
{
	weft_print_line(label, "%s", weft_count_label(count).text);
}

static void print_start(const struct weft_overview *overview)
{
	g_autoptr(GDateTime) start = g_date_time_new_from_unix_local(
		overview->wall_time_ns / 1000000000 + overview->start / 1000000000);

	if (overview->wall_time_ns == 0 || !start)
		return;

	g_autofree char *text = g_date_time_format(start, "%F %T %z");

	weft_print_line("started", "%s", text);
}

static void print_text(const struct weft_archive *archive)
{
	const struct weft_overview *overview = archive->overview;
	struct weft_census census = weft_census_take(archive);
	g_autofree char *clocks = weft_describe_clocks(overview);

	weft_print_line("command", "%s", weft_archive_text(archive, overview->command));
	weft_print_line("format", "%s", weft_archive_text(archive, overview->format));
	weft_print_line("time unit", "%s", weft_archive_text(archive, overview->time_unit));
	print_start(overview);
	weft_print_line("duration", "%s, in steps of %s",
			weft_duration_label(overview->end - overview->start).text,
			weft_duration_label(overview->tick_ns).text);
	print_count("hosts", census.hosts);
	weft_print_line("clocks", "%s", clocks ? clocks : "one");
	print_count("MPI jobs", census.jobs);
	weft_print_line("processes", "%s (%s with an MPI rank)",
			weft_count_label(census.processes).text,
			weft_count_label(census.ranks).text);
	print_count("locations", census.locations);
	print_count("spans", overview->calls);
	print_count("events", overview->events);
	print_count("counter samples", overview->counter_samples);
	weft_print_line("messages", "%s (%s)", weft_count_label(overview->messages).text,
			weft_size_label(overview->message_bytes).text);
	weft_print_line("unmatched", "%s sends, %s receives",
			weft_count_label(overview->unmatched_sends).text,
			weft_count_label(overview->unmatched_receives).text);
	print_count("collective calls", overview->collectives);
	weft_print_line("archive size", "%s", weft_size_label((int64_t)archive->file_size).text);
	weft_print_gaps(archive);
}

int weft_command_info(int argc, char **argv)
{
	struct weft_format_flags flags = {0};
	const struct weft_usage usage = {
		.operands = "TRACE",
		.operand_count = 1,
		.summary = "Says what a trace holds and what it lacks.",
		.examples = "Example:\n  weft info app.weft",
		.options = (const GOptionEntry[]){WEFT_JSON_OPTION(flags), {0}},
	};
	GError *error = NULL;

	if (!weft_options_parse(&usage, &argc, &argv, &error))
		return weft_cli_finish(error);

	struct weft_archive *archive = weft_trace_open(argv[1], weft_cli_read_options(), &error);

	if (archive) {
		(flags.json ? print_json : print_text)(archive);
		weft_archive_close(archive);
	}
	return weft_cli_finish(error);
}
