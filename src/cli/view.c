#include "cli/commands.h"
#include "cli/options.h"
#include "formats/kit/progress.h"
#include "launch/probes.h"
#include "server/browser.h"
#include "server/server.h"

#include <glib-unix.h>
#include <glib/gstdio.h>
#include <unistd.h>

enum {
	/* A trace that fails sooner gives only its error; one that takes longer shows progress. */
	PATIENCE_MS = 300,
	FAREWELL_MS = 1000, /* for an open page to learn of a failure */
};

static struct {
	const char *path;
	struct weft_server *server;
	uint16_t port;
	gboolean no_open;
	GMainLoop *loop;
	weft_progress_listener *meter;
	bool announced;
	char *launch_file;
	GError *failure; /* of the opening thread */
	GError *error;
} viewer;

static gboolean announce(G_GNUC_UNUSED void *nothing)
{
	const char *url = weft_server_url(viewer.server);
	g_autofree char *tunnel = weft_tunnel_command(viewer.port);
	g_autoptr(GError) error = NULL;

	if (viewer.announced || viewer.error)
		return G_SOURCE_REMOVE;
	viewer.announced = true;
	puts(url);
	fflush(stdout);
	if (tunnel)
		weft_cli_say("on your own machine, run this and then open the address: %s", tunnel);
	if (!viewer.no_open && weft_browser_is_near() &&
	    !(viewer.launch_file = weft_browser_open(url, &error)))
		weft_cli_say("cannot start a browser: %s", error->message);
	weft_cli_say("serving until Ctrl-C");
	return G_SOURCE_REMOVE;
}

static gboolean stop(G_GNUC_UNUSED void *nothing)
{
	g_main_loop_quit(viewer.loop);
	return G_SOURCE_REMOVE;
}

static gboolean fail(G_GNUC_UNUSED void *nothing)
{
	viewer.error = viewer.failure;
	weft_server_give_up(viewer.server, viewer.error->message);
	g_timeout_add(viewer.announced ? FAREWELL_MS : 0, stop, NULL);
	return G_SOURCE_REMOVE;
}

static void report(const char *task, double share)
{
	if (task)
		weft_server_report(viewer.server, task, share);
	if (viewer.meter)
		viewer.meter(task, share);
}

static void *open_trace(G_GNUC_UNUSED void *nothing)
{
	struct weft_archive *archive = weft_cli_open(viewer.path, NULL, &viewer.failure);
	g_autofree char *name = g_filename_display_basename(viewer.path);

	if (archive)
		weft_server_present(viewer.server, archive, name);
	g_idle_add(archive ? announce : fail, NULL);
	return NULL;
}

static void serve(void)
{
	static const int endings[] = {SIGINT, SIGTERM, SIGHUP};

	viewer.loop = g_main_loop_new(NULL, FALSE);
	viewer.meter = weft_progress_listen(report);
	for (size_t i = 0; i < G_N_ELEMENTS(endings); i++) {
		struct sigaction action;

		/* As under nohup. */
		if (sigaction(endings[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
			g_unix_signal_add(endings[i], stop, NULL);
	}
	g_timeout_add(PATIENCE_MS, announce, NULL);
	g_thread_unref(g_thread_new("open", open_trace, NULL));
	g_main_loop_run(viewer.loop);
	if (viewer.launch_file)
		g_unlink(viewer.launch_file);
	/* Other threads may be at work, so no library may clean up. */
	_exit(weft_cli_finish(viewer.error));
}

int weft_command_view(int argc, char **argv)
{
	int port = 0;
	const GOptionEntry options[] = {
		{"port", 0, 0, G_OPTION_ARG_INT, &port,
		 "The port to listen on (default: any that is free)", "N"},
		{"no-open", 0, 0, G_OPTION_ARG_NONE, &viewer.no_open, "Do not start a browser",
		 NULL},
		{0},
	};
	const struct weft_usage usage = {
		.operands = "TRACE",
		.operand_count = 1,
		.summary = "Serves a page for exploring the trace, to this machine only, and "
			   "prints its address.",
		.examples = "Examples:\n  weft view app.weft\n  weft view --no-open --port 8700 "
			    "scorep/traces.otf2",
		.options = options,
	};
	GError *error = NULL;

	if (!weft_options_parse(&usage, &argc, &argv, &error) ||
	    !((port >= 0 && port <= UINT16_MAX) ||
	      weft_fail_usage(&error, "--port %d: give a number from 1 to 65535", port)))
		return weft_cli_finish(error);

	/* Only a PNG needs it. */
	g_autofree char *modules = weft_probes_folder(NULL);

	viewer.path = argv[1];
	viewer.port = (uint16_t)port;
	viewer.server = weft_server_start(&viewer.port, modules ? modules : "/", &error);
	if (viewer.server)
		serve();
	return weft_cli_finish(error);
}
