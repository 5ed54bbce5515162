/* The Trace Event Format: the JSON that Perfetto and chrome://tracing read. */
#pragma once

#include "formats/kit/format.h"

extern const struct weft_file_format weft_chrome_format;
