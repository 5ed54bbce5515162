#pragma once

#include "formats/kit/format.h"

bool weft_chrome_write(struct weft_export *export, GError **error);
