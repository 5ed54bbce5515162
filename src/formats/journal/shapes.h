/* Takes a shape apart, and looks up all that its events will need. */
#pragma once

#include "formats/journal/strand.h"

GHashTable *weft_known_places_new(void);

/* Returns false if the words are no shape. */
bool weft_shape_define(struct weft_process_replay *process, struct weft_shape *shape,
		       const uint32_t *halves, unsigned word_count);

const char *weft_shape_name(const struct weft_process_replay *process,
			    const struct weft_shape *shape);
