/* The logs of MPE, the MPI Parallel Environment. */
#pragma once

#include "formats/kit/format.h"

extern const struct weft_file_format weft_clog2_format;

bool weft_clog2_read(struct weft_import *import, GError **error);
bool weft_clog2_write(struct weft_export *export, GError **error);
