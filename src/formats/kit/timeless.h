/* For formats that do not say when a location lives: its records then stretch it. */
#pragma once

#include "archive/builder.h"

/* Adds a location that lives at no time yet. Each must be stretched before the builder finishes. */
static inline uint32_t weft_add_timeless(struct weft_builder *builder,
					 struct weft_location location, const char *name,
					 const char *type)
{
	location.start = INT64_MAX;
	location.end = INT64_MIN;
	location.name = weft_builder_text(builder, name);
	location.type = weft_builder_text(builder, type);
	return weft_builder_add(builder, WEFT_LOCATIONS, &location);
}
