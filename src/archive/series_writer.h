/* Writes the runs of all counters, and adds their series to the definitions. */
#pragma once

#include "archive/archive.h"
#include "archive/builder.h"

/* `draft` has all the samples. They are read back, since several writers may share a location. */
bool weft_series_write(struct weft_builder *builder, const struct weft_archive *draft,
		       GError **error);
