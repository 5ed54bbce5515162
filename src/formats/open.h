/* Opens a trace of any kind, told by its content, as an archive; and saves one in any format. */
#pragma once

#include "formats/kit/format.h"

/* Packs a folder of journals first, and reads a foreign trace into a scratch file. Close the result
 * with weft_archive_close(). */
struct weft_archive *weft_trace_open(const char *path, struct weft_read_options options,
				     GError **error);

/* Writes the format that the ending of `path` names. Returns the weft_losses, or NULL. */
GArray *weft_trace_save(const struct weft_archive *archive, const char *path, GError **error);

/* Both in one, which is quicker where `out` is an archive. `warn` gets the trace once it is open.
 */
GArray *weft_trace_convert(const char *in, const char *out, struct weft_read_options options,
			   void (*warn)(const struct weft_archive *archive, const char *path),
			   GError **error);
