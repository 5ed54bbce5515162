/* Paraver's .prv, with the names in the .pcf and .row files beside it. */
#pragma once

#include "formats/kit/format.h"

extern const struct weft_file_format weft_paraver_format;
