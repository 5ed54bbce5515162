/* Pajé, the text format of SimGrid, StarPU, EZTrace, ViTE and pj_dump. */
#pragma once

#include "formats/kit/format.h"

extern const struct weft_file_format weft_paje_format;

bool weft_paje_write(struct weft_export *export, GError **error);
