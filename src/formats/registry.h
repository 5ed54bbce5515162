/* The formats that Weft reads or writes, and those that it knows well enough to refuse. */
#pragma once

#include "formats/kit/format.h"

/* NULL, with an error that says what to do instead, for a file that cannot be read. */
const struct weft_file_format *weft_format_recognise(const struct weft_input *input,
						     GError **error);

/* The one that writes a file of this name. Fails with WEFT_ERROR_USAGE. */
const struct weft_file_format *weft_format_for_name(const char *path, GError **error);
