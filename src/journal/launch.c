#include "journal/launch.h"

#include "journal/fields.h"
#include "journal/hash.h"
#include "journal/ranks.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define SLURM_NAMESPACE "slurm.pmix."

enum {
	MAX_JOB_VARIABLES = 4,
	MAX_ANCESTORS = 32,
	FIELD_SIZE = 320,
};

struct launcher {
	const char *rank;
	const char *size;
	/* The first must be set. Together they tell one launch from any other. */
	const char *job[MAX_JOB_VARIABLES];
	/* May find that the variables do not mean a launch, or change the job. */
	bool (*confirm)(struct weft_launch *launch);
};

/* A number below 2^31, or -1. */
static int32_t parse_count(const char *text)
{
	int32_t value = text ? weft_rank_take(&text) : -1;

	return value >= 0 && !*text ? value : -1;
}

static uint64_t add_text(uint64_t hash, const char *text)
{
	return weft_hash(hash, text ? text : "", (text ? strlen(text) : 0) + 1);
}

static bool open_process_file(struct weft_fields *fields, int32_t pid, const char *name,
			      char separator)
{
	char path[48];

	snprintf(path, sizeof path, "/proc/%d/%s", pid, name);
	return weft_fields_open(fields, path, separator);
}

static int32_t parent_of(int32_t pid)
{
	static const char label[] = "PPid:\t";
	struct weft_fields lines;
	char line[32];
	int32_t parent = -1;

	if (!open_process_file(&lines, pid, "status", '\n'))
		return -1;
	while (parent < 0 && weft_fields_next(&lines, line, sizeof line))
		if (strncmp(line, label, strlen(label)) == 0)
			parent = parse_count(line + strlen(label));
	weft_fields_close(&lines);
	return parent;
}

/* 0 unless the process is a proxy of Hydra. */
static uint64_t job_of_proxy(int32_t pid)
{
	struct weft_fields arguments;
	char argument[FIELD_SIZE];
	uint64_t job = WEFT_HASH_START;
	bool is_proxy = false;

	if (!open_process_file(&arguments, pid, "cmdline", '\0'))
		return 0;
	while (weft_fields_next(&arguments, argument, sizeof argument)) {
		bool is_port = strcmp(argument, "--control-port") == 0;

		if (is_port || strcmp(argument, "--pgid") == 0) {
			weft_fields_next(&arguments, argument, sizeof argument);
			job = add_text(job, argument);
			is_proxy |= is_port;
		}
	}
	weft_fields_close(&arguments);
	return is_proxy ? job : 0;
}

/* No variable names a job of Hydra. But on every host, the proxy that starts the ranks was told
 * where mpiexec listens, and which of its process groups this is. */
static bool confirm_hydra(struct weft_launch *launch)
{
	int32_t pid = getppid();

	launch->job = 0;
	for (int i = 0; i < MAX_ANCESTORS && pid > 0 && !launch->job; i++, pid = parent_of(pid))
		launch->job = job_of_proxy(pid);
	return true;
}

static bool confirm_pmix(struct weft_launch *launch)
{
	const char *namespace = getenv("PMIX_NAMESPACE");

	(void)launch;
	return namespace && strncmp(namespace, SLURM_NAMESPACE, strlen(SLURM_NAMESPACE)) != 0;
}

static bool has_terminal(void)
{
	struct weft_fields terminal;

	if (!weft_fields_open(&terminal, "/dev/tty", '\n'))
		return false;
	weft_fields_close(&terminal);
	return true;
}

/* The steps that hold a script or a shell have numbers near 2^32. A shell from `srun --pty` has an
 * ordinary one, but each command in it is a run of its own. Steps that it starts inherit its
 * variables, but not its terminal. */
static bool confirm_slurm(struct weft_launch *launch)
{
	(void)launch;
	return parse_count(getenv("SLURM_STEP_ID")) >= 0 &&
	       !(getenv("SLURM_PTY_PORT") && has_terminal());
}

static bool confirm_nameless(struct weft_launch *launch)
{
	launch->job = 0;
	return true;
}

/* A rank inherits the variables of whatever started its launcher, so the innermost comes first. */
static const struct launcher launchers[] = {
	/* Open MPI 4's namespace has 16 bits of chance in it; the transport key has 128. */
	{"OMPI_COMM_WORLD_RANK",
	 "OMPI_COMM_WORLD_SIZE",
	 {"PMIX_NAMESPACE", "OMPI_MCA_orte_precondition_transports"},
	 NULL},
	{"PMI_RANK", "PMI_SIZE", {"MPI_LOCALRANKID"}, confirm_hydra},
	{"PMI_ID", NULL, {"MPI_LOCALRANKID"}, confirm_hydra},
	{"PALS_RANKID", "PMI_SIZE", {"PALS_APID", "SLURM_RESTART_COUNT"}, NULL},
	{"FLUX_TASK_RANK", "FLUX_JOB_SIZE", {"FLUX_JOB_ID", "FLUX_JOB_ID_PATH"}, NULL},
	{"PMIX_RANK", NULL, {"PMIX_NAMESPACE"}, confirm_pmix},
	{"SLURM_PROCID",
	 "SLURM_STEP_NUM_TASKS",
	 {"SLURM_JOB_ID", "SLURM_STEP_ID", "SLURM_RESTART_COUNT", "SLURM_CLUSTER_NAME"},
	 confirm_slurm},
	{"PMI_RANK", "PMI_SIZE", {"PMI_RANK"}, confirm_nameless},
};

static bool recognise(const struct launcher *launcher, struct weft_launch *launch)
{
	launch->rank = parse_count(getenv(launcher->rank));
	if (launch->rank < 0 || !getenv(launcher->job[0]))
		return false;
	launch->size = launcher->size ? parse_count(getenv(launcher->size)) : -1;
	launch->job = add_text(WEFT_HASH_START, launcher->rank);
	for (int i = 0; i < MAX_JOB_VARIABLES && launcher->job[i]; i++)
		launch->job = add_text(launch->job, getenv(launcher->job[i]));
	return !launcher->confirm || launcher->confirm(launch);
}

bool weft_launch_detect(struct weft_launch *launch)
{
	for (size_t i = 0; i < sizeof launchers / sizeof *launchers; i++)
		if (recognise(&launchers[i], launch))
			return true;
	*launch = (struct weft_launch){.rank = -1, .size = -1};
	return false;
}
