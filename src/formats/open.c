#include "formats/open.h"

#include "archive/store.h"
#include "formats/journal/pack.h"
#include "formats/kit/progress.h"
#include "formats/native.h"
#include "formats/registry.h"

#include <fcntl.h>

static struct weft_archive *import_foreign(struct weft_import *import, GError **error)
{
	struct weft_archive *archive = NULL;

	if (weft_import_restart(import, error) && import->format->read(import, error)) {
		if (import->input->cut_short)
			weft_import_lacks(import, "the compressed file is cut short");
		weft_progress("pairing messages", 1);
		if (weft_builder_finish(import->builder, import->facts, error))
			archive = weft_builder_open(import->builder, error);
		else if (error && g_error_matches(*error, WEFT_ERROR, WEFT_ERROR_TOO_LONG))
			g_prefix_error(error, "%s: ", import->input->path);
	}
	weft_builder_free(import->builder);
	return archive;
}

static struct weft_archive *open_native(struct weft_input *input, GError **error)
{
	uint64_t size;
	int fd = weft_input_plain(input, &size, error);

	return fd < 0 ? NULL
		      : weft_archive_open_descriptor(input->path, fcntl(fd, F_DUPFD_CLOEXEC, 0),
						     error);
}

/* Other tools' traces of many files are folders with one file to open. */
static char *find_anchor(const char *folder)
{
	g_autoptr(GDir) files = g_dir_open(folder, 0, NULL);
	g_autofree char *anchor = NULL;

	for (const char *name; files && (name = g_dir_read_name(files));) {
		if (!g_str_has_suffix(name, ".otf2"))
			continue;
		if (anchor)
			return NULL;
		anchor = g_build_filename(folder, name, NULL);
	}
	return g_steal_pointer(&anchor);
}

/* A foreign trace is built at `*archive_path`, if there is one, which then becomes NULL. */
static struct weft_archive *open_trace(const char *path, struct weft_read_options options,
				       const char **archive_path, GError **error)
{
	bool is_folder = g_file_test(path, G_FILE_TEST_IS_DIR);
	g_autofree char *anchor =
		is_folder && !weft_folder_is_trace(path) ? find_anchor(path) : NULL;

	if (is_folder && !anchor)
		return weft_folder_open(path, NULL, error);

	struct weft_import import = {.input = weft_input_open(anchor ? anchor : path, error),
				     .options = options};
	struct weft_archive *archive = NULL;

	import.format = import.input ? weft_format_recognise(import.input, error) : NULL;
	if (import.format == &weft_native_format) {
		archive = open_native(import.input, error);
	} else if (import.format) {
		import.archive_path = g_steal_pointer(archive_path);
		archive = import_foreign(&import, error);
	}
	weft_input_close(import.input);
	weft_progress(NULL, 1);
	return archive;
}

struct weft_archive *weft_trace_open(const char *path, struct weft_read_options options,
				     GError **error)
{
	return open_trace(path, options, &(const char *){NULL}, error);
}

static GArray *no_losses(void)
{
	return g_array_new(FALSE, FALSE, sizeof(struct weft_loss));
}

GArray *weft_trace_save(const struct weft_archive *archive, const char *path, GError **error)
{
	const struct weft_file_format *format = weft_format_for_name(path, error);
	g_autoptr(GArray) losses = no_losses();
	struct weft_export export = {.archive = archive, .path = path, .losses = losses};
	bool done = format &&
		    (format->has_many_files || (export.sink = weft_sink_open(path, error))) &&
		    format->write(&export, error) &&
		    (!export.sink || weft_sink_commit(export.sink, error));

	weft_sink_free(export.sink);
	weft_progress(NULL, 1);
	return done ? g_steal_pointer(&losses) : NULL;
}

GArray *weft_trace_convert(const char *in, const char *out, struct weft_read_options options,
			   void (*warn)(const struct weft_archive *archive, const char *path),
			   GError **error)
{
	if (!weft_format_for_name(out, error))
		return NULL;

	bool direct = g_str_has_suffix(out, weft_native_format.ending);
	const char *unwritten = direct ? out : NULL;
	struct weft_archive *archive = open_trace(in, options, &unwritten, error);

	if (!archive)
		return NULL;
	warn(archive, in);

	GArray *losses = direct && !unwritten ? no_losses() : weft_trace_save(archive, out, error);

	weft_archive_close(archive);
	return losses;
}
