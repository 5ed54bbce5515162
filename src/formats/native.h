/* Weft's own archive, as one format among the others. It needs no reader. */
#pragma once

#include "formats/kit/format.h"

extern const struct weft_file_format weft_native_format;
