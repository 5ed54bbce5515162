/* What the subcommands share: reading the command line, opening the trace and reporting. */
#pragma once

#include "analysis/misuse.h"
#include "analysis/selection.h"
#include "cli/table/encode.h"

/* Declare options with text as G_OPTION_ARG_FILENAME, which takes the bytes as they are. */
struct weft_usage {
	const char *operands; /* as --help shows them: "TRACE" */
	int operand_count;    /* -1 for a command to run, whose own options are left alone */
	const char *summary;
	const char *examples;        /* the end of --help */
	const GOptionEntry *options; /* ends with an empty entry */
};

/* Handles --help, and leaves the operands in (*argv)[1] and on. Fails with WEFT_ERROR_USAGE. */
bool weft_options_parse(const struct weft_usage *usage, int *argc, char ***argv, GError **error);

/* The same with --from, --to and --ranks added. Clear `selection` in either case. */
bool weft_options_parse_selection(const struct weft_usage *usage, int *argc, char ***argv,
				  struct weft_selection *selection, GError **error);

/* For commands that print a table. */
struct weft_format_flags {
	gboolean csv, json;
};

#define WEFT_CSV_OPTION(flags)                                                                     \
	{                                                                                          \
		"csv", 0, 0, G_OPTION_ARG_NONE, &(flags).csv,                                      \
			"Print CSV, with times in nanoseconds", NULL                               \
	}
#define WEFT_JSON_OPTION(flags)                                                                    \
	{                                                                                          \
		"json", 0, 0, G_OPTION_ARG_NONE, &(flags).json,                                    \
			"Print JSON, with times in nanoseconds", NULL                              \
	}
#define WEFT_RANKS_OPTION(text)                                                                    \
	{                                                                                          \
		"ranks", 0, 0, G_OPTION_ARG_FILENAME, &(text),                                     \
			"Only these ranks, such as 0,2,4-7", "LIST"                                \
	}

bool weft_options_format(struct weft_format_flags flags, enum weft_format *format, GError **error);

/* Opens a trace, checks `selection` against it unless that is NULL, and says on standard error what
 * the trace lacks. */
struct weft_archive *weft_cli_open(const char *path, const struct weft_selection *selection,
				   GError **error);

/* Prints "weft: " and one line, made safe for a terminal, on standard error. */
void weft_cli_say(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Prints and frees `error`, and returns the exit status for it: WEFT_EXIT_DONE for NULL. */
int weft_cli_finish(GError *error);
