#include "formats/open.h"

#include "formats/journal/pack.h"

struct weft_archive *weft_trace_open(const char *path, GError **error)
{
	if (g_file_test(path, G_FILE_TEST_IS_DIR))
		return weft_folder_open(path, NULL, error);
	return weft_archive_open(path, error);
}
