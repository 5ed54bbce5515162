/* What the subcommands share: reading the command line, opening the trace and reporting. */
#pragma once

#include "analysis/selection.h"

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

/* Opens a trace, checks `selection` against it unless that is NULL, and says on standard error what
 * the trace lacks. */
struct weft_archive *weft_cli_open(const char *path, const struct weft_selection *selection,
				   GError **error);

/* Sets a WEFT_ERROR_USAGE and returns false. */
bool weft_cli_misuse(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Prints "weft: " and one line, made safe for a terminal, on standard error. */
void weft_cli_say(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Prints and frees `error`, and returns the exit status for it: WEFT_EXIT_DONE for NULL. */
int weft_cli_finish(GError *error);
