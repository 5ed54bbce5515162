#include "launch/environment.h"

#include "journal/folder.h"
#include "launch/openmpi.h"
#include "launch/probes.h"

#include <fnmatch.h>
#include <string.h>

/* AddressSanitizer ends a program in which its runtime is not the first library. */
#define ASAN_TOLERANCE "verify_asan_link_order=0"

bool weft_preload_init(struct weft_preload *preload, const char *probes, GError **error)
{
	g_autofree char *folder = weft_probes_folder(error);
	g_auto(GStrv) files = folder ? weft_probes_choose(probes, folder, error) : NULL;

	*preload = (struct weft_preload){0};
	if (!files)
		return false;

	/* The loader splits LD_PRELOAD at spaces and colons, and LD_LIBRARY_PATH at colons and
	 * semicolons. Neither has an escape. */
	bool by_search = strchr(folder, ' ') != NULL;

	if (strpbrk(folder, by_search ? ":;" : ":"))
		return weft_fail(error,
				 "the dynamic loader cannot preload from %s; move Weft to a path "
				 "without ':' or ';'",
				 folder);
	for (size_t i = 0; files[i] && !by_search; i++) {
		g_autofree char *name = files[i];

		files[i] = g_build_filename(folder, name, NULL);
	}
	preload->objects = g_strjoinv(":", files);
	preload->search_path = by_search ? g_steal_pointer(&folder) : NULL;
	return true;
}

void weft_preload_clear(struct weft_preload *preload)
{
	g_clear_pointer(&preload->objects, g_free);
	g_clear_pointer(&preload->search_path, g_free);
}

static char *with_first(const char *ours, const char *theirs)
{
	if (!theirs || !theirs[0])
		return g_strdup(ours);
	return g_str_has_prefix(theirs, ours) ? g_strdup(theirs)
					      : g_strconcat(ours, ":", theirs, NULL);
}

static void put_first(const char *variable, const char *ours)
{
	g_autofree char *value = with_first(ours, g_getenv(variable));

	g_setenv(variable, value, TRUE);
}

void weft_environment_set(const struct weft_preload *preload, const char *folder)
{
	/* Ours come first, so that they see the program's calls before any other tool does. */
	put_first("LD_PRELOAD", preload->objects);
	put_first("ASAN_OPTIONS", ASAN_TOLERANCE);
	if (preload->search_path)
		put_first("LD_LIBRARY_PATH", preload->search_path);
	g_setenv(WEFT_FOLDER_VARIABLE, folder, TRUE);

	const struct weft_setting settings[] = {
		{WEFT_FOLDER_VARIABLE, folder},
		{WEFT_BUFFERS_VARIABLE, g_getenv(WEFT_BUFFERS_VARIABLE)},
		{WEFT_INCLUDE_VARIABLE, g_getenv(WEFT_INCLUDE_VARIABLE)},
		{WEFT_EXCLUDE_VARIABLE, g_getenv(WEFT_EXCLUDE_VARIABLE)},
		{WEFT_RANKS_VARIABLE, g_getenv(WEFT_RANKS_VARIABLE)},
		{"LD_PRELOAD", preload->objects},
		{"LD_LIBRARY_PATH", preload->search_path ? g_getenv("LD_LIBRARY_PATH") : NULL},
		{"ASAN_OPTIONS", ASAN_TOLERANCE},
	};

	weft_openmpi_forward(settings, G_N_ELEMENTS(settings));
}

void weft_preload_keep(const struct weft_preload *preload, char **command, int count)
{
	for (int i = 1; i < count; i++) {
		const char *name = g_str_has_prefix(command[i], "LD_PRELOAD=") ? "LD_PRELOAD=" : "";
		bool is_value = i > 1 && strcmp(command[i - 1], "LD_PRELOAD") == 0 &&
				fnmatch("-*env", command[i - 2], 0) == 0;

		if (!name[0] && !is_value)
			continue;

		g_autofree char *value = with_first(preload->objects, command[i] + strlen(name));

		g_free(command[i]);
		command[i] = g_strconcat(name, value, NULL);
	}
}
