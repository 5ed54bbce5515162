/* The fuzz target for OTF2. Its input is an archive's files, with a divider between them: the
 * anchor, the definitions, and for each location its events and local definitions. Some of what is
 * accepted is also written, and must then be accepted again. */
#include "exercise.h"

#include "formats/open.h"

#include <ftw.h>
#include <glib/gstdio.h>
#include <string.h>

#define DIVIDER "\f\f\f\f"

enum {
	MOST_FILES = 34
};

/* The library leaks what it has read of a file that it refuses. */
const char *__lsan_default_suppressions(void);
__attribute__((visibility("default"))) const char *__lsan_default_suppressions(void)
{
	return "leak:libopen-trace-format2\nleak:libotf2\n";
}

const char *__lsan_default_options(void);
__attribute__((visibility("default"))) const char *__lsan_default_options(void)
{
	return "print_suppressions=0";
}

static int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *file,
			G_GNUC_UNUSED int kind, G_GNUC_UNUSED struct FTW *walk)
{
	return g_remove(path);
}

static void unpack(const char *folder, const char *data, size_t size)
{
	for (int i = 0; i < MOST_FILES && size > 0; i++) {
		const char *end = memmem(data, size, DIVIDER, strlen(DIVIDER));
		size_t length = end ? (size_t)(end - data) : size;
		g_autofree char *path =
			i < 2 ? g_strdup_printf("%s/t.%s", folder, i ? "def" : "otf2")
			      : g_strdup_printf("%s/t/%d.%s", folder, i / 2 - 1,
						i % 2 ? "def" : "evt");

		if (length > 0 && !g_file_set_contents_full(path, data, (gssize)length,
							    G_FILE_SET_CONTENTS_NONE, 0600, NULL))
			g_error("cannot keep the input");
		data += length + (end ? strlen(DIVIDER) : 0);
		size -= length + (end ? strlen(DIVIDER) : 0);
	}
}

static void rewrite(const char *path)
{
	g_autoptr(GError) error = NULL;
	struct weft_archive *archive = weft_trace_open(path, (struct weft_read_options){0}, NULL);

	if (!archive)
		return;

	g_autofree char *copy = g_strconcat(path, "-copy.otf2", NULL);
	g_autoptr(GArray) losses = weft_trace_save(archive, copy, &error);

	weft_archive_close(archive);
	if (!losses || !(archive = weft_trace_open(copy, (struct weft_read_options){0}, &error)))
		g_error("the writer failed, or made a bad archive: %s", error->message);
	weft_archive_close(archive);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	g_autofree char *folder = g_dir_make_tmp("weft-fuzz-XXXXXX", NULL);
	g_autofree char *locations = g_build_filename(folder, "t", NULL);
	g_autofree char *anchor = g_build_filename(folder, "t.otf2", NULL);

	g_mkdir(locations, 0700);
	unpack(folder, (const char *)data, size);
	exercise(anchor);
	if (size % 8 == 0)
		rewrite(anchor);
	nftw(folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
	return 0;
}
