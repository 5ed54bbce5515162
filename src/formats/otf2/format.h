/* The Open Trace Format 2, of Score-P, EZTrace, Vampir and Scalasca. */
#pragma once

#include "formats/kit/format.h"

#define WEFT_OTF2_ENDING ".otf2"

extern const struct weft_file_format weft_otf2_format;

bool weft_otf2_read(struct weft_import *import, GError **error);
bool weft_otf2_write(struct weft_export *export, GError **error);
