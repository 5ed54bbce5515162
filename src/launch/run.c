#include "launch/run.h"

#include "formats/journal/pack.h"
#include "journal/folder.h"
#include "journal/launch.h"
#include "launch/child.h"
#include "launch/command.h"
#include "launch/environment.h"

#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
	DYING_POLL_US = 5000,
	DYING_POLLS = 400
};

/* Whether a `weft record` above us already records into the folder that was asked for. */
static bool is_nested(const char *output)
{
	const char *outer = g_getenv(WEFT_FOLDER_VARIABLE);

	if (!outer)
		return false;

	g_autofree char *run_file = g_build_filename(outer, WEFT_RUN_FILE, NULL);
	struct stat theirs;
	struct stat ours;

	if (access(run_file, F_OK) != 0)
		return false;
	return !output || (stat(outer, &theirs) == 0 && stat(output, &ours) == 0 &&
			   theirs.st_dev == ours.st_dev && theirs.st_ino == ours.st_ino);
}

/* Sets the role, and returns the run's identity. */
static char *identify(struct weft_run *run, const char *run_id, bool starts_ranks, GError **error)
{
	struct weft_launch launch;
	/* A lone task, or one that starts a launcher of its own, has nobody to share with. */
	bool is_rank = weft_launch_detect(&launch) && launch.size != 1 && !starts_ranks;

	run->role = is_rank && launch.rank > 0 ? WEFT_RUN_MEMBER : WEFT_RUN_LEADER;
	if (run_id) {
		g_autofree char *one_line = g_strescape(run_id, NULL);

		return g_strconcat("id ", one_line, NULL);
	}
	if (!is_rank) {
		run->role = WEFT_RUN_OWNER;
		return g_uuid_string_random();
	}
	if (launch.job != 0)
		return g_strdup_printf("job %016" PRIx64, launch.job);
	weft_fail(error, "this launcher does not say which job a rank belongs to; give every rank "
			 "the same new --run-id, or put `weft record --` before the launcher");
	return NULL;
}

static char *name_stem(const struct weft_run *run, int application)
{
	/* Ranks must agree on the name without a word, and may run different programs. */
	if (run->role != WEFT_RUN_OWNER)
		return g_strdup("run");

	char *const *words = run->command + application;
	bool has_script =
		words[1] && strstr(words[0], "python") && g_str_has_suffix(words[1], ".py");
	g_autofree char *name = g_path_get_basename(words[has_script]);
	/* The trace should not look hidden, or like an option. */
	const char *visible = name + strspn(name, ".-");

	return g_strdup_printf("%.200s", visible[0] ? visible : "run");
}

static bool take_folder(struct weft_run *run, const struct weft_run_request *request,
			struct weft_command_outline outline, GError **error)
{
	g_autofree char *identity = identify(run, request->run_id, outline.has_launcher, error);

	if (!identity)
		return false;
	if (request->output)
		return weft_claim_named(&run->claim, request->output, identity, error);

	g_autofree char *stem = name_stem(run, outline.application);

	return weft_claim_fresh(&run->claim, stem, identity, error);
}

bool weft_run_prepare(struct weft_run *run, const struct weft_run_request *request, GError **error)
{
	struct weft_command_outline outline = weft_command_outline(request->command);
	struct weft_preload preload;

	*run = (struct weft_run){
		.role = WEFT_RUN_MEMBER,
		.claim = WEFT_CLAIM_INIT,
		.command = g_strdupv(request->command),
	};

	bool ready = weft_preload_init(&preload, request->probes, error) &&
		     weft_filters_check(&request->filters, error) &&
		     weft_program_check(run->command[0], error) &&
		     (is_nested(request->output) || take_folder(run, request, outline, error));

	if (ready) {
		g_autofree char *folder = g_strdup(
			run->claim.path ? run->claim.path : g_getenv(WEFT_FOLDER_VARIABLE));

		run->remark = weft_filters_export(&request->filters, !run->claim.path);
		weft_environment_set(&preload, folder);
		weft_preload_keep(&preload, run->command, outline.application);
		run->obstacle = weft_program_obstacle(run->command[outline.application]);
	}
	weft_preload_clear(&preload);
	return ready;
}

void weft_run_become(struct weft_run *run, GError **error)
{
	if (run->claim.path)
		weft_claim_lock(&run->claim, true);
	execvp(run->command[0], run->command);
	weft_program_fail(run->command[0], error);
	if (run->claim.path)
		weft_claim_withdraw(&run->claim);
}

static void look(void *watch)
{
	weft_watch_look(watch);
}

/* A launcher that has killed its ranks may exit before they are gone. */
static void await_dying(struct weft_watch *watch)
{
	for (int i = 0; i < DYING_POLLS && weft_watch_look(watch); i++)
		g_usleep(DYING_POLL_US);
}

bool weft_run_wait(struct weft_run *run, int *status, GError **error)
{
	weft_claim_lock(&run->claim, false);
	run->watch = weft_watch_new(run->claim.path);

	bool ran = weft_child_run(run->command, look, run->watch, status, error);

	if (ran && *status != 0)
		await_dying(run->watch);
	weft_claim_unlock(&run->claim);
	if (!ran)
		weft_claim_withdraw(&run->claim);
	return ran;
}

struct weft_archive *weft_run_pack(struct weft_run *run, int status, GError **error)
{
	struct weft_run_outcome outcome = {.signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0,
					   .watch = run->watch};
	GError *cause = NULL;
	struct weft_archive *archive = weft_folder_open(run->claim.path, &outcome, &cause);

	if (g_error_matches(cause, WEFT_ERROR, WEFT_ERROR_EMPTY))
		weft_claim_withdraw(&run->claim);
	if (cause)
		g_propagate_error(error, cause);
	return archive;
}

void weft_run_clear(struct weft_run *run)
{
	weft_claim_clear(&run->claim);
	g_clear_pointer(&run->command, g_strfreev);
	g_clear_pointer(&run->obstacle, g_free);
	g_clear_pointer(&run->remark, g_free);
	g_clear_pointer(&run->watch, weft_watch_free);
}
