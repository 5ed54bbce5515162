#include "formats/kit/sink.h"

#include "archive/io.h"
#include "formats/kit/errand.h"
#include "formats/kit/progress.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <unistd.h>
#include <zlib.h>

struct writer {
	struct weft_sink sink;
	char *path, *draft_path;
	int draft;
	int content; /* the draft; or a scratch file that is compressed into it, since patches need
			one */
	struct weft_errand errand;
	/* The rest is the errand's while that is pending. */
	GString *leaving; /* the last of the bytes that were drained */
	int failure;      /* an errno */
};

struct weft_sink *weft_sink_open(const char *path, GError **error)
{
	struct writer *writer = g_new(struct writer, 1);

	*writer = (struct writer){.sink.out = g_string_sized_new(2 * WEFT_SINK_PIECE),
				  .leaving = g_string_sized_new(2 * WEFT_SINK_PIECE),
				  .path = g_strdup(path),
				  .draft_path = g_strconcat(path, ".XXXXXX", NULL)};
	writer->content = writer->draft =
		g_mkstemp_full(writer->draft_path, O_RDWR | O_CLOEXEC, 0666);
	if (writer->draft < 0) {
		weft_fail_errno(error, "cannot write %s", path);
		g_clear_pointer(&writer->draft_path, g_free);
	} else if (g_str_has_suffix(path, ".gz")) {
		writer->content = weft_scratch_open(path, error);
	}
	if (writer->content >= 0)
		return &writer->sink;
	weft_sink_free(&writer->sink);
	return NULL;
}

void weft_sink_free(struct weft_sink *sink)
{
	struct writer *writer = (struct writer *)sink;

	if (!writer)
		return;
	weft_errand_wait(&writer->errand);
	if (writer->content >= 0 && writer->content != writer->draft)
		close(writer->content);
	if (writer->draft >= 0)
		close(writer->draft);
	if (writer->draft_path)
		g_unlink(writer->draft_path);
	g_string_free(sink->out, TRUE);
	g_string_free(writer->leaving, TRUE);
	g_free(writer->draft_path);
	g_free(writer->path);
	g_free(writer);
}

static void write_at(struct writer *writer, const void *bytes, size_t size, uint64_t offset)
{
	if (!writer->failure && !weft_write_at(writer->content, bytes, size, offset))
		writer->failure = errno;
}

static void write_leaving(void *context)
{
	struct writer *writer = context;

	write_at(writer, writer->leaving->str, writer->leaving->len,
		 writer->sink.drained - writer->leaving->len);
}

void weft_sink_flush(struct weft_sink *sink)
{
	struct writer *writer = (struct writer *)sink;
	GString full = *sink->out;

	weft_errand_wait(&writer->errand);
	/* Writers keep the pointer, so the contents change places. */
	*sink->out = *g_string_truncate(writer->leaving, 0);
	*writer->leaving = full;
	sink->drained += full.len;
	weft_errand_start(&writer->errand, write_leaving, writer);
}

static void flush_and_wait(struct writer *writer)
{
	weft_sink_flush(&writer->sink);
	weft_errand_wait(&writer->errand);
}

void weft_sink_patch(struct weft_sink *sink, uint64_t offset, const void *bytes, size_t size)
{
	if (offset >= sink->drained) {
		memcpy(sink->out->str + (offset - sink->drained), bytes, size);
		return;
	}
	flush_and_wait((struct writer *)sink);
	write_at((struct writer *)sink, bytes, size, offset);
}

static bool compress_content(const struct writer *writer)
{
	g_autofree char *piece = g_malloc(WEFT_SINK_PIECE);
	gzFile stream = gzdopen(fcntl(writer->draft, F_DUPFD_CLOEXEC, 0), "wb1");
	uint64_t size = writer->sink.drained;
	bool done = stream;

	for (uint64_t offset = 0; done && offset < size; offset += WEFT_SINK_PIECE) {
		size_t count = MIN(WEFT_SINK_PIECE, size - offset);

		weft_progress("compressing", (double)offset / (double)size);
		done = weft_read_at(writer->content, piece, count, offset) &&
		       gzfwrite(piece, 1, count, stream) == count;
	}
	return gzclose(stream) == Z_OK && done;
}

bool weft_sink_commit(struct weft_sink *sink, GError **error)
{
	struct writer *writer = (struct writer *)sink;

	flush_and_wait(writer);
	errno = writer->failure;
	/* A network file system reports a full disk when a descriptor is closed. */
	if (writer->failure || (writer->content != writer->draft && !compress_content(writer)) ||
	    close(fcntl(writer->draft, F_DUPFD_CLOEXEC, 0)) != 0 ||
	    g_rename(writer->draft_path, writer->path) != 0)
		return weft_fail_errno(error, "cannot write %s", writer->path);
	g_clear_pointer(&writer->draft_path, g_free);
	return true;
}
