#include "cli/options.h"

#include "analysis/units.h"
#include "cli/commands.h"
#include "formats/open.h"
#include "formats/registry.h"
#include "journal/folder.h"
#include "text/display.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

static struct weft_read_options read_options;

static gboolean take_time_unit(G_GNUC_UNUSED const char *option, const char *unit,
			       G_GNUC_UNUSED void *context, GError **error)
{
	g_autofree char *one = g_strconcat("1", unit, NULL);

	return g_strv_contains((const char *const[]){"s", "ms", "us", "ns", NULL}, unit)
		       ? weft_time_parse(one, &read_options.time_unit_ns, error)
		       : weft_fail_usage(error, "--time-unit takes s, ms, us or ns, not '%s'",
					 unit);
}

static const GOptionEntry reading_options[] = {
	{"time-unit", 0, 0, G_OPTION_ARG_CALLBACK, take_time_unit,
	 "The unit of a file that names none, such as Pajé: s, ms, us or ns", "UNIT"},
	{0},
};

struct weft_read_options weft_cli_read_options(void)
{
	return read_options;
}

/* GLib leaves a "--" in place where something after it looks like an option. */
static void drop_separator(int *argc, char **argv, int last)
{
	for (int i = 1; i <= last && i < *argc; i++)
		if (strcmp(argv[i], "--") == 0) {
			memmove(&argv[i], &argv[i + 1], (size_t)(*argc - i) * sizeof *argv);
			--*argc;
			return;
		}
}

static bool parse(const struct weft_usage *usage, const GOptionEntry *more, int *argc, char ***argv,
		  GError **error)
{
	g_autoptr(GOptionContext) context = g_option_context_new(usage->operands);
	g_autoptr(GError) cause = NULL;
	bool takes_command = usage->operand_count < 0;

	g_option_context_set_summary(context, usage->summary);
	g_option_context_set_description(context, usage->examples);
	g_option_context_set_strict_posix(context, takes_command);
	g_option_context_add_main_entries(context, usage->options, NULL);
	if (more)
		g_option_context_add_main_entries(context, more, NULL);
	if (!takes_command)
		g_option_context_add_main_entries(context, reading_options, NULL);
	if (!g_option_context_parse(context, argc, argv, &cause))
		return weft_fail_usage(error, "%s", cause->message);

	drop_separator(argc, *argv, takes_command ? 1 : *argc);
	if (*argc - 1 < ABS(usage->operand_count))
		return weft_fail_usage(error, "expected %s", usage->operands);
	if (!takes_command && !usage->takes_more && *argc - 1 > usage->operand_count)
		return weft_fail_usage(error, "unexpected argument '%s'",
				       (*argv)[usage->operand_count + 1]);
	return true;
}

bool weft_options_parse(const struct weft_usage *usage, int *argc, char ***argv, GError **error)
{
	return parse(usage, NULL, argc, argv, error);
}

bool weft_options_parse_selection(const struct weft_usage *usage, int *argc, char ***argv,
				  struct weft_selection *selection, GError **error)
{
	g_autofree char *from = NULL;
	g_autofree char *to = NULL;
	g_autofree char *ranks = NULL;
	const GOptionEntry options[] = {
		{"from", 0, 0, G_OPTION_ARG_FILENAME, &from,
		 "Start at this time, such as 1.5s, 20ms or 300us", "TIME"},
		{"to", 0, 0, G_OPTION_ARG_FILENAME, &to, "End at this time", "TIME"},
		WEFT_RANKS_OPTION(ranks),
		{0},
	};

	*selection = (struct weft_selection){0};
	return parse(usage, options, argc, argv, error) &&
	       weft_selection_parse(selection, from, to, ranks, error);
}

bool weft_options_format(struct weft_format_flags flags, enum weft_format *format, GError **error)
{
	*format = flags.json ? WEFT_FORMAT_JSON : flags.csv ? WEFT_FORMAT_CSV : WEFT_FORMAT_TEXT;
	return !(flags.csv && flags.json) ||
	       weft_fail_usage(error, "give --csv or --json, not both");
}

struct weft_archive *weft_cli_open(const char *path, const struct weft_selection *selection,
				   GError **error)
{
	struct weft_archive *archive = weft_trace_open(path, read_options, error);

	if (!archive)
		return NULL;
	if (selection && !weft_selection_check(selection, archive, error)) {
		weft_archive_close(archive);
		return NULL;
	}
	weft_cli_warn(archive, path);
	return archive;
}

void weft_cli_warn(const struct weft_archive *archive, const char *path)
{
	if (!archive->overview->complete) {
		g_autofree char *argument = weft_display_argument(path);

		weft_cli_say("the trace is incomplete; `weft info %s` says why", argument);
	}
	if (archive->overview->filters)
		weft_cli_say("the trace is filtered: %s",
			     weft_archive_text(archive, archive->overview->filters));
}

static bool is_same_file(const char *first, const char *second)
{
	struct stat a, b;

	return stat(first, &a) == 0 && stat(second, &b) == 0 && a.st_dev == b.st_dev &&
	       a.st_ino == b.st_ino;
}

bool weft_cli_check_output(const char *trace, const char *output, GError **error)
{
	g_autofree char *packed = g_build_filename(trace, WEFT_ARCHIVE_FILE, NULL);

	return !(is_same_file(trace, output) || is_same_file(packed, output)) ||
	       weft_fail_usage(error, "%s is the trace itself: name another file", output);
}

bool weft_cli_check_trace_output(const char *trace, const char *output, GError **error)
{
	if (!output)
		return weft_fail_usage(error, "name the result with -o FILE.weft");
	if (!weft_format_for_name(output, error) || !weft_cli_check_output(trace, output, error))
		return false;
	return !g_file_test(output, G_FILE_TEST_IS_DIR) ||
	       weft_fail_usage(error, "%s is a folder: name another file", output);
}

bool weft_cli_report_losses(GArray *losses, const char *path)
{
	for (guint i = 0; losses && i < losses->len; i++) {
		const struct weft_loss *loss = &g_array_index(losses, struct weft_loss, i);

		weft_cli_say("%s cannot hold %s: %s", path, loss->what,
			     weft_count_label(loss->count).text);
	}
	if (losses)
		g_array_unref(losses);
	return losses != NULL;
}

void weft_cli_say(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	g_autofree char *message = g_strdup_vprintf(format, arguments);
	va_end(arguments);
	g_autofree char *shown = weft_display_text(message);

	fprintf(stderr, "weft: %s\n", shown);
}

int weft_cli_finish(GError *error)
{
	if (!error)
		return WEFT_EXIT_DONE;

	bool misused = g_error_matches(error, WEFT_ERROR, WEFT_ERROR_USAGE);

	weft_cli_say("%s", error->message);
	if (misused)
		fprintf(stderr, "Try `%s --help`.\n", g_get_prgname());
	g_error_free(error);
	return misused ? WEFT_EXIT_USAGE : WEFT_EXIT_FAILED;
}
