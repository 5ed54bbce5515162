#include "cli/commands.h"
#include "cli/options.h"
#include "cli/summary.h"
#include "launch/child.h"
#include "launch/run.h"

#include <stdio.h>

static void explain_empty(const struct weft_run *run, int status)
{
	weft_cli_say("nothing was recorded, so there is no trace");
	if (run->obstacle)
		return;
	if (status != 0)
		fputs("  The command failed, perhaps before its first MPI call.\n", stderr);
	fputs("  Weft records programs that call a shared MPI library or <weft/weft.h>, and that "
	      "are\n"
	      "  neither static nor setuid. A launcher, script or container may have dropped\n"
	      "  LD_PRELOAD or WEFT_FOLDER: then put `weft record` right before the program, as "
	      "in\n"
	      "  `mpirun -n 4 weft record ./app`. Other nodes must see Weft and the trace "
	      "folder.\n",
	      stderr);
}

/* Whatever becomes of the trace, the status is the program's. */
static int run_as_owner(struct weft_run *run)
{
	GError *error = NULL;
	int status;

	if (!weft_run_wait(run, &status, &error))
		return weft_cli_finish(error);

	struct weft_archive *archive = weft_run_pack(run, status, &error);

	if (archive) {
		weft_summary_print(archive, run->claim.name);
		weft_archive_close(archive);
	} else if (g_error_matches(error, WEFT_ERROR, WEFT_ERROR_EMPTY)) {
		explain_empty(run, status);
	} else {
		g_autofree char *command = weft_summary_command("info", run->claim.name);

		weft_cli_say("%s", error->message);
		weft_cli_say("the journals are kept; `%s` tries again to pack them", command);
	}
	g_clear_error(&error);
	return weft_child_imitate(status);
}

static int run_command(struct weft_run *run)
{
	GError *error = NULL;

	if (run->obstacle && run->role != WEFT_RUN_MEMBER)
		weft_cli_say("%s", run->obstacle);
	if (run->remark && run->role != WEFT_RUN_MEMBER)
		weft_cli_say("%s", run->remark);
	if (run->role == WEFT_RUN_OWNER)
		return run_as_owner(run);
	if (run->role == WEFT_RUN_LEADER) {
		g_autofree char *command = weft_summary_command("profile", run->claim.name);

		weft_cli_say("recording to %s; when the job has ended, run: %s", run->claim.name,
			     command);
	}
	weft_run_become(run, &error);
	return weft_cli_finish(error);
}

static bool is_filled(const char *option, const char *value, GError **error)
{
	return !value || value[0] || weft_fail_usage(error, "%s is empty", option);
}

int weft_command_record(int argc, char **argv)
{
	g_autofree char *output = NULL;
	g_autofree char *probes = NULL;
	g_autofree char *run_id = NULL;
	struct weft_filters filters = {0};
	const GOptionEntry options[] = {
		{"output", 'o', 0, G_OPTION_ARG_FILENAME, &output,
		 "The trace folder: new or empty (default: a fresh name)", "TRACE"},
		{"probes", 't', 0, G_OPTION_ARG_FILENAME, &probes,
		 "What to record, separated by commas: mpi (the default) or all", "PROBES"},
		{"run-id", 0, 0, G_OPTION_ARG_FILENAME, &run_id,
		 "Share one trace with every `weft record` that is given this ID", "ID"},
		{"include", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &filters.lists[WEFT_FILTER_INCLUDE],
		 "Only the calls, regions, marks and counters with these names", "PATTERNS"},
		{"exclude", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &filters.lists[WEFT_FILTER_EXCLUDE],
		 "Not those with these names, such as 'MPI_Test*,MPI_Iprobe'", "PATTERNS"},
		{"ranks", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &filters.lists[WEFT_FILTER_RANKS],
		 "Only these ranks, such as 0,2,4-7", "LIST"},
		{0},
	};
	const struct weft_usage usage = {
		.operands = "[--] COMMAND...",
		.operand_count = -1,
		.summary =
			"Runs a command unchanged, records what it does, and returns its status.",
		.examples =
			"Examples:\n"
			"  weft record -- mpirun -n 4 ./app\n"
			"  weft record --exclude 'MPI_Comm_*' --ranks 0-3 -- mpirun -n 64 ./app\n"
			"  srun weft record -o run.weft ./app",
		.options = options,
	};
	GError *error = NULL;
	struct weft_run run = {.claim = WEFT_CLAIM_INIT};

	bool ready =
		weft_options_parse(&usage, &argc, &argv, &error) &&
		is_filled("-o", output, &error) && is_filled("--run-id", run_id, &error) &&
		weft_run_prepare(
			&run, &(struct weft_run_request){output, probes, run_id, filters, argv + 1},
			&error);
	int status = ready ? run_command(&run) : weft_cli_finish(error);

	weft_run_clear(&run);
	weft_filters_clear(&filters);
	return status;
}
