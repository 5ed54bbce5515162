/* Gives a run's hosts, processes and threads their places in the archive. */
#pragma once

#include "archive/builder.h"
#include "formats/journal/journal.h"

/* The journals have their clocks and jobs. Each location lasts no time until it is stretched. */
void weft_locations_add(struct weft_builder *builder, const GPtrArray *journals, uint32_t jobs);

/* Makes a location, and those above it, last until `time` at least. From any thread. */
void weft_location_stretch(struct weft_builder *builder, uint32_t location, int64_t time);
