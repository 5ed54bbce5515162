#include "launch/probes.h"

#include "analysis/misuse.h"

#include <string.h>
#include <unistd.h>

static const struct {
	const char *name;
	const char *file; /* NULL where this build lacks it */
} probes[] = {
	{"mpi", "libweft-mpi.so"}, {"openmp", NULL}, {"pthread", NULL}, {"io", NULL},
	{"memory", NULL},          {"python", NULL},
};

char *weft_probes_folder(GError **error)
{
	g_autofree char *binary = g_file_read_link("/proc/self/exe", error);

	if (!binary)
		return NULL;

	g_autofree char *bin = g_path_get_dirname(binary);
	g_autofree char *prefix = g_path_get_dirname(bin);

	return g_build_filename(prefix, "lib", "weft", NULL);
}

static bool check_name(const char *name, GError **error)
{
	g_autoptr(GString) available = g_string_new(NULL);
	bool known = false;

	for (size_t i = 0; i < G_N_ELEMENTS(probes); i++) {
		if (strcmp(name, probes[i].name) == 0) {
			if (probes[i].file)
				return true;
			known = true;
		}
		if (probes[i].file)
			g_string_append_printf(available, "%s, ", probes[i].name);
	}
	if (strcmp(name, "all") == 0)
		return true;
	if (known)
		return weft_fail(error, "the probe '%s' is not in this build; choose from %sall",
				 name, available->str);
	return weft_fail_usage(error, "unknown probe '%s'; choose from %sall", name,
			       available->str);
}

char **weft_probes_choose(const char *list, const char *folder, GError **error)
{
	g_auto(GStrv) names = g_strsplit_set(list ? list : "mpi", ", ", -1);
	const char *files[G_N_ELEMENTS(probes) + 1] = {0};
	const char *const *wanted = (const char *const *)names;
	size_t count = 0;

	if (!names[0] && !check_name("", error))
		return NULL;
	for (size_t i = 0; names[i]; i++)
		if (!check_name(names[i], error))
			return NULL;
	for (size_t i = 0; i < G_N_ELEMENTS(probes); i++) {
		if (!probes[i].file ||
		    !(g_strv_contains(wanted, probes[i].name) || g_strv_contains(wanted, "all")))
			continue;

		g_autofree char *path = g_build_filename(folder, probes[i].file, NULL);

		if (access(path, R_OK) != 0) {
			weft_fail_errno(error, "the installation lacks the probe '%s': %s",
					probes[i].name, path);
			return NULL;
		}
		files[count++] = probes[i].file;
	}
	return g_strdupv((char **)files);
}
