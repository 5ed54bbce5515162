#include "formats/kit/window.h"

#include "archive/io.h"
#include "formats/kit/progress.h"

#include <inttypes.h>

enum {
	PIECE = 256 * 1024
};

bool weft_window_open(struct weft_window *window, struct weft_input *input, GError **error)
{
	*window = (struct weft_window){.path = input->path};
	window->fd = weft_input_plain(input, &window->size, error);
	return window->fd >= 0;
}

bool weft_window_close(struct weft_window *window, GError **error)
{
	g_clear_pointer(&window->bytes, g_free);
	if (!window->error)
		return true;
	g_propagate_error(error, g_steal_pointer(&window->error));
	return false;
}

const uint8_t *weft_window_move(struct weft_window *window, uint64_t offset, size_t size)
{
	if (window->error || offset >= window->size || size > window->size - offset)
		return NULL;

	size_t count = MIN(MAX(size, PIECE), window->size - offset);

	weft_progress("reading", (double)offset / (double)window->size);
	window->bytes = g_realloc(window->bytes, count);
	window->start = window->end = offset;
	if (!weft_read_at(window->fd, window->bytes, count, offset)) {
		weft_fail_errno(&window->error, "cannot read %s", window->path);
		return NULL;
	}
	window->end += count;
	return window->bytes;
}

bool weft_window_fail(struct weft_window *window, uint64_t offset, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	g_autofree char *cause = g_strdup_vprintf(format, arguments);
	va_end(arguments);
	window->end = window->start;
	if (!window->error)
		weft_fail(&window->error, "%s: byte %" PRIu64 ": %s", window->path, offset, cause);
	return false;
}
