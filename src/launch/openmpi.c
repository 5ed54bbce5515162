/* The documented ways, -x and mca_base_env_list, end the job when both are used, and a script may
 * hide which one the user chose. A fork agent ends it on a node that lacks the agent. The ways
 * taken here agree with both, and need nothing of Weft's on a node for the job to run there. */
#include "launch/openmpi.h"

#include <glib.h>
#include <stdbool.h>
#include <string.h>

#define HARVEST_VARIABLE "PMIX_MCA_pmdl_ompi_include_envars"
#define AGENT_VARIABLE "OMPI_MCA_orte_launch_agent"

/* Open MPI 5 forwards the variables that match a list of PMIx's. */
static void extend_harvest(const struct weft_setting *settings, size_t count)
{
	const char *theirs = g_getenv(HARVEST_VARIABLE);
	g_autoptr(GString) list = g_string_new(theirs ? theirs : "OMPI_*,OPAL_*");

	for (size_t i = 0; i < count; i++)
		if (settings[i].value)
			g_string_append_printf(list, ",%s", settings[i].name);
	g_setenv(HARVEST_VARIABLE, list->str, TRUE);
}

static bool in_scheduler(void)
{
	return g_getenv("SLURM_JOB_ID") || g_getenv("SLURM_JOBID") || g_getenv("PBS_JOBID") ||
	       g_getenv("LSB_JOBID");
}

static bool is_plain(const char *value, const char *also)
{
	for (; *value; value++)
		if (!g_ascii_isalnum(*value) && (guchar)*value < 0x80 &&
		    !strchr("_-+.,/:@%=", *value) && !strchr(also, *value))
			return false;
	return true;
}

/* Over ssh the agent is split at spaces, joined again and read by a shell, and it travels on to
 * further nodes inside double quotes. A scheduler runs its words as they are, without a shell.
 * Should its job use ssh after all, sh leaves alone the wildcards that match no file. */
static bool append_setting(GString *agent, const struct weft_setting *setting)
{
	const char *value = setting->value;

	if (is_plain(value, in_scheduler() ? "*?" : "")) {
		g_string_append_printf(agent, " %s=%s", setting->name, value);
		return true;
	}
	if (in_scheduler() || strpbrk(value, "'\"$`\\!\n") || strstr(value, "  "))
		return false;
	g_string_append_printf(agent, " %s='%s'", setting->name, value);
	return true;
}

/* The environment would override such a line. */
static bool user_file_sets_agent(void)
{
	g_autofree char *path =
		g_build_filename(g_get_home_dir(), ".openmpi", "mca-params.conf", NULL);
	g_autofree char *text = NULL;

	return g_file_get_contents(path, &text, NULL, NULL) &&
	       g_regex_match_simple("^\\s*orte_launch_agent\\s*=", text,
				    G_REGEX_MULTILINE | G_REGEX_RAW, 0);
}

/* Up to Open MPI 4, ranks inherit from their node's daemon, so start that through `env`. */
static void wrap_daemon(const struct weft_setting *settings, size_t count)
{
	const char *theirs = g_getenv(AGENT_VARIABLE);
	const char *command = theirs ? theirs : "orted";
	const char *space = strrchr(command, ' ');
	const char *daemon = space ? space + 1 : command;
	g_autoptr(GString) agent = g_string_new_len(command, daemon - command);

	if (!g_str_has_suffix(daemon, "orted") || (!theirs && user_file_sets_agent()))
		return;
	g_string_append(agent, "/usr/bin/env");
	for (size_t i = 0; i < count; i++)
		if (settings[i].value && !append_setting(agent, &settings[i]))
			return;
	g_string_append_printf(agent, " %s", daemon);
	g_setenv(AGENT_VARIABLE, agent->str, TRUE);
}

void weft_openmpi_forward(const struct weft_setting *settings, size_t count)
{
	extend_harvest(settings, count);
	wrap_daemon(settings, count);
}
