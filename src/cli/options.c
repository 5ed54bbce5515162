#include "cli/options.h"

#include "analysis/display.h"
#include "cli/commands.h"
#include "formats/open.h"

#include <stdio.h>
#include <string.h>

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
	if (!g_option_context_parse(context, argc, argv, &cause))
		return weft_fail_usage(error, "%s", cause->message);

	drop_separator(argc, *argv, takes_command ? 1 : *argc);
	if (*argc - 1 < ABS(usage->operand_count))
		return weft_fail_usage(error, "expected %s", usage->operands);
	if (!takes_command && *argc - 1 > usage->operand_count)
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
	struct weft_archive *archive = weft_trace_open(path, error);

	if (!archive)
		return NULL;
	if (selection && !weft_selection_check(selection, archive, error)) {
		weft_archive_close(archive);
		return NULL;
	}
	if (!archive->overview->complete) {
		g_autofree char *argument = weft_display_argument(path);

		weft_cli_say("the trace is incomplete; `weft info %s` says why", argument);
	}
	if (archive->overview->filters)
		weft_cli_say("the trace was recorded with filters: %s",
			     weft_archive_text(archive, archive->overview->filters));
	return archive;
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
