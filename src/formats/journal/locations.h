/* Gives a run's hosts, processes and threads their places in the archive. */
#pragma once

#include "archive/builder.h"
#include "formats/journal/journal.h"

/* The journals have their clocks and jobs. Each location lasts no time until it is stretched. */
void weft_locations_add(struct weft_builder *builder, const GPtrArray *journals, uint32_t jobs);
