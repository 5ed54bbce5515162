/* What the subcommands share: reading the command line, opening the trace and reporting. */
#pragma once

#include "analysis/misuse.h"
#include "analysis/selection.h"
#include "formats/kit/format.h"
#include "text/encode.h"

/* Declare options with text as G_OPTION_ARG_FILENAME, which takes the bytes as they are. */
struct weft_usage {
	const char *operands; /* as --help shows them: "TRACE" */
	int operand_count;    /* -1 for a command to run, whose own options are left alone */
	bool takes_more;      /* any number of further operands */
	const char *summary;
	const char *examples;        /* the end of --help */
	const GOptionEntry *options; /* ends with an empty entry */
};

/* Handles --help and, unless there is a command to run, --time-unit. Leaves the operands in
 * (*argv)[1] and on. Fails with WEFT_ERROR_USAGE. */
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

#define WEFT_OUTPUT_OPTION(path)                                                                   \
	{                                                                                          \
		"output", 'o', 0, G_OPTION_ARG_FILENAME, &(path),                                  \
			"The trace to write; its ending picks the format", "OUT"                   \
	}

bool weft_options_format(struct weft_format_flags flags, enum weft_format *format, GError **error);

/* Opens a trace, checks `selection` against it unless that is NULL, and says on standard error what
 * the trace lacks. */
struct weft_archive *weft_cli_open(const char *path, const struct weft_selection *selection,
				   GError **error);

/* Says on standard error what a trace lacks. */
void weft_cli_warn(const struct weft_archive *archive, const char *path);

/* What the command line says about reading traces. */
struct weft_read_options weft_cli_read_options(void);

/* Fails with WEFT_ERROR_USAGE if writing `output` would destroy the trace. */
bool weft_cli_check_output(const char *trace, const char *output, GError **error);

/* The same for an output that is a trace, and also if it is NULL or names no format. */
bool weft_cli_check_trace_output(const char *trace, const char *output, GError **error);

/* Says on standard error what the format of `path` could not hold, and frees the list. False for
 * NULL. */
bool weft_cli_report_losses(GArray *losses, const char *path);

/* Prints "weft: " and one line, made safe for a terminal, on standard error. */
void weft_cli_say(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Prints and frees `error`, and returns the exit status for it: WEFT_EXIT_DONE for NULL. */
int weft_cli_finish(GError *error);
