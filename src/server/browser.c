#include "server/browser.h"

#include "text/display.h"

#include <glib/gstdio.h>
#include <unistd.h>

static bool is_set(const char *variable)
{
	const char *value = g_getenv(variable);

	return value && *value;
}

static bool is_remote(void)
{
	return is_set("SSH_CONNECTION") || is_set("SSH_CLIENT") || is_set("SSH_TTY");
}

bool weft_browser_is_near(void)
{
	return (is_set("DISPLAY") || is_set("WAYLAND_DISPLAY")) && !is_remote();
}

char *weft_browser_open(const char *url, GError **error)
{
	g_autofree char *page = g_strdup_printf("<!doctype html><meta http-equiv=refresh "
						"content=\"0;url=%s\"><title>Weft</title>\n",
						url);
	g_autofree char *path = NULL;
	int fd = g_file_open_tmp("weft-view-XXXXXX.html", &path, error);

	if (fd < 0)
		return NULL;

	bool written = write(fd, page, strlen(page)) == (ssize_t)strlen(page) ||
		       weft_fail_errno(error, "cannot write %s", path);

	close(fd);
	if (written && g_spawn_async(NULL, (char *[]){"xdg-open", path, NULL}, NULL,
				     G_SPAWN_SEARCH_PATH | G_SPAWN_STDOUT_TO_DEV_NULL, NULL, NULL,
				     NULL, error))
		return g_steal_pointer(&path);
	g_unlink(path);
	return NULL;
}

static char *login_at(const char *host)
{
	g_autofree char *login = g_strdup_printf("%s@%s", g_get_user_name(), host);

	return weft_display_argument(login);
}

char *weft_tunnel_command(uint16_t port)
{
	if (!is_remote())
		return NULL;

	/* The node's own name, since a cluster's public one may lead to another login node. */
	g_autofree char *login = login_at(g_get_host_name());
	/* A compute node is reached only through the one that the job came from. */
	const char *gate = g_getenv("SLURM_SUBMIT_HOST");
	g_autofree char *jump =
		gate && *gate && strcmp(gate, g_get_host_name()) != 0 ? login_at(gate) : NULL;

	return g_strdup_printf("ssh -N -L %u:127.0.0.1:%u %s%s%s%s", port, port, jump ? "-J " : "",
			       jump ? jump : "", jump ? " " : "", login);
}
