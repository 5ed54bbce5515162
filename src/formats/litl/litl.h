/* The files of LiTL, the Lightweight Trace Library. */
#pragma once

#include "formats/kit/format.h"

extern const struct weft_file_format weft_litl_format;

bool weft_litl_read(struct weft_import *import, GError **error);
bool weft_litl_write(struct weft_export *export, GError **error);
