#include "formats/kit/input.h"

#include "archive/io.h"
#include "formats/kit/progress.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

enum {
	PIECE = 256 * 1024
};

struct reader {
	struct weft_input input;
	int fd, unpacked; /* the second is -1 until needed */
	uint64_t size, unpacked_size;
	gzFile stream;
	char head[WEFT_HEAD_SIZE + 1];
	GByteArray *text; /* read, and given as lines up to `next` */
	size_t next;
};

static int64_t read_pipe(struct reader *reader, void *bytes, GError **error)
{
	int64_t count = TEMP_FAILURE_RETRY(read(reader->fd, bytes, PIECE));

	if (count < 0)
		weft_fail_errno(error, "cannot read %s", reader->input.path);
	return count;
}

static int64_t read_content(struct reader *reader, void *bytes, GError **error)
{
	return weft_input_read(&reader->input, bytes, PIECE, error);
}

static int copy_to_scratch(struct reader *reader,
			   int64_t (*fetch)(struct reader *, void *, GError **), uint64_t *size,
			   GError **error)
{
	g_autofree char *piece = g_malloc(PIECE);
	int copy = weft_scratch_open(NULL, error);
	int64_t count = 0;

	for (*size = 0; copy >= 0 && (count = fetch(reader, piece, error)) > 0; *size += count) {
		if (!weft_write_at(copy, piece, count, *size)) {
			weft_fail_errno(error, "cannot write a scratch file in %s",
					weft_scratch_place(NULL));
			break;
		}
	}
	if (count == 0)
		return copy;
	close(copy);
	return -1;
}

static bool begin(struct reader *reader, GError **error)
{
	struct stat status;

	if (reader->fd < 0 || fstat(reader->fd, &status) != 0 || fcntl(reader->fd, F_SETFL, 0) != 0)
		return weft_fail_errno(error, "cannot open %s", reader->input.path);
	reader->size = status.st_size;
	if (S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode)) {
		int copy = copy_to_scratch(reader, read_pipe, &reader->size, error);

		close(reader->fd);
		if ((reader->fd = copy) < 0)
			return false;
	} else if (!S_ISREG(status.st_mode)) {
		return weft_fail(error, "%s is not a file", reader->input.path);
	}
	if (!(reader->stream = gzdopen(reader->fd, "rb")))
		g_error("out of memory");
	gzbuffer(reader->stream, WEFT_HEAD_SIZE);

	int64_t count = weft_input_read(&reader->input, reader->head, WEFT_HEAD_SIZE, error);

	reader->input.head = reader->head;
	reader->input.head_size = MAX(count, 0);
	reader->input.gzipped = !gzdirect(reader->stream);
	weft_input_rewind(&reader->input);
	return count >= 0;
}

size_t weft_mark_size(const char *text)
{
	static const char mark[] = "\xef\xbb\xbf";

	return g_str_has_prefix(text, mark) ? strlen(mark) : 0;
}

struct weft_input *weft_input_open(const char *path, GError **error)
{
	struct reader *reader = g_new0(struct reader, 1);

	reader->input.path = path;
	reader->text = g_byte_array_new();
	reader->unpacked = -1;
	/* So that a named pipe with no writer gives an error and not a hang. */
	reader->fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	if (begin(reader, error))
		return &reader->input;
	weft_input_close(&reader->input);
	return NULL;
}

void weft_input_close(struct weft_input *input)
{
	struct reader *reader = (struct reader *)input;

	if (!reader)
		return;
	if (reader->stream)
		gzclose(reader->stream);
	else if (reader->fd >= 0)
		close(reader->fd);
	if (reader->unpacked >= 0)
		close(reader->unpacked);
	g_byte_array_unref(reader->text);
	g_free(reader);
}

void weft_input_rewind(struct weft_input *input)
{
	struct reader *reader = (struct reader *)input;

	gzclearerr(reader->stream);
	gzrewind(reader->stream);
	g_byte_array_set_size(reader->text, 0);
	reader->next = input->line = 0;
}

int64_t weft_input_read(struct weft_input *input, void *bytes, size_t size, GError **error)
{
	struct reader *reader = (struct reader *)input;
	size_t count = gzfread(bytes, 1, size, reader->stream);
	int code = Z_OK;

	if (size >= WEFT_HEAD_SIZE)
		weft_progress("reading",
			      (double)gzoffset(reader->stream) / (double)MAX(reader->size, 1));
	if (count < size)
		gzerror(reader->stream, &code);
	input->cut_short |= code == Z_BUF_ERROR;
	if (code == Z_ERRNO)
		weft_fail_errno(error, "cannot read %s", input->path);
	else if (code != Z_OK && code != Z_BUF_ERROR)
		weft_fail(error, "%s is damaged: it cannot be decompressed", input->path);
	else
		return (int64_t)count;
	return -1;
}

/* Reads on until the text holds a whole line. Returns its end, or NULL. */
static G_GNUC_NO_INLINE char *read_more(struct reader *reader, GError **error)
{
	GByteArray *text = g_byte_array_remove_range(reader->text, 0, reader->next);

	for (reader->next = 0; text->len <= WEFT_LONGEST_LINE;) {
		guint kept = text->len;
		char *fresh =
			(char *)g_byte_array_set_size(text, kept + PIECE + 1 + WEFT_LINE_SLACK)
				->data +
			kept;
		int64_t count = weft_input_read(&reader->input, fresh, PIECE, error);
		char *end = count > 0 ? memchr(fresh, '\n', count) : NULL;

		g_byte_array_set_size(text, kept + MAX(count, 0));
		if (end || count < 0 || text->len == 0)
			return end;
		if (count == 0) {
			reader->input.line_ended = false;
			return (char *)g_byte_array_set_size(text, kept + 1)->data + kept;
		}
	}
	reader->input.line++;
	weft_input_fail(&reader->input, error, "the line is longer than %d MiB",
			WEFT_LONGEST_LINE >> 20);
	return NULL;
}

char *weft_input_line(struct weft_input *input, size_t *length, GError **error)
{
	struct reader *reader = (struct reader *)input;
	size_t left = reader->text->len - reader->next;
	char *end = left ? memchr(reader->text->data + reader->next, '\n', left) : NULL;

	input->line_ended = true;
	if (G_UNLIKELY(!end) && !(end = read_more(reader, error)))
		return NULL;

	char *line = (char *)reader->text->data + reader->next;

	reader->next += end + 1 - line;
	end -= end > line && end[-1] == '\r';
	*end = '\0';
	if (G_UNLIKELY(input->line++ == 0))
		line += weft_mark_size(line);
	*length = end - line;
	return line;
}

int weft_input_plain(struct weft_input *input, uint64_t *size, GError **error)
{
	struct reader *reader = (struct reader *)input;

	if (input->gzipped && reader->unpacked < 0) {
		weft_input_rewind(input);
		reader->unpacked =
			copy_to_scratch(reader, read_content, &reader->unpacked_size, error);
	}
	*size = input->gzipped ? reader->unpacked_size : reader->size;
	return input->gzipped ? reader->unpacked : reader->fd;
}

bool weft_input_fail(const struct weft_input *input, GError **error, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	g_autofree char *cause = g_strdup_vprintf(format, arguments);
	va_end(arguments);
	return weft_fail(error, "%s:%" PRIu64 ": %s", input->path, input->line, cause);
}
