#include "exercise.h"

#include "formats/kit/walk.h"
#include "formats/open.h"

static void ignore(G_GNUC_UNUSED void *context, G_GNUC_UNUSED const struct weft_moment *moment)
{
}

void exercise(const char *path)
{
	g_autoptr(GError) error = NULL;
	struct weft_archive *archive = weft_trace_open(path, (struct weft_read_options){0}, &error);

	if (!archive && (!error || strstr(error->message, "a scratch file")))
		g_error("the reader failed with no cause, or made a bad archive: %s",
			error ? error->message : "");
	if (!archive)
		return;
	if (!weft_archive_verify(archive, &error) || !weft_walk(archive, ~0U, ignore, NULL, &error))
		g_error("the reader made a bad archive: %s", error->message);
	weft_archive_close(archive);
}
