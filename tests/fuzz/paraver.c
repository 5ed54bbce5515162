/* The fuzz target for Paraver. Form feeds divide its input into the .prv, .pcf and .row files. */
#include "exercise.h"

#include <glib.h>
#include <glib/gstdio.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static const char *const names[] = {"t.prv", "t.pcf", "t.row"};
	g_autofree char *folder = g_dir_make_tmp("weft-fuzz-XXXXXX", NULL);
	char *paths[G_N_ELEMENTS(names)];

	for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
		const uint8_t *end = size ? memchr(data, '\f', size) : NULL;
		size_t length = end ? (size_t)(end - data) : size;

		paths[i] = g_build_filename(folder, names[i], NULL);
		if (!g_file_set_contents_full(paths[i], (const char *)data, (gssize)length,
					      G_FILE_SET_CONTENTS_NONE, 0600, NULL))
			g_error("cannot keep the input");
		data += length + (end != NULL);
		size -= length + (end != NULL);
	}
	exercise(paths[0]);
	for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
		g_remove(paths[i]);
		g_free(paths[i]);
	}
	g_rmdir(folder);
	return 0;
}
