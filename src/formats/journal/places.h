/* Turns a journal's names and return addresses into the archive's places. For any thread. */
#pragma once

#include "archive/builder.h"
#include "formats/journal/journal.h"

struct weft_places *weft_places_new(struct weft_builder *builder);
void weft_places_free(struct weft_places *places);

/* `site` is as a shape holds it, or 0 for none. Slow: keep the answer. WEFT_NONE for a call that a
 * language binding made for itself. */
uint32_t weft_places_find(struct weft_places *places, const struct weft_journal *journal,
			  const char *name, enum weft_paradigm paradigm, uint64_t site);
