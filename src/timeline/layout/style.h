/* What a user may change about a palette. Each call changes only the copy. */
#pragma once

#include "timeline/layout/palette.h"

/* It borrows from `original`. Free its `states` with g_free(). */
struct weft_palette weft_palette_copy(const struct weft_palette *original, bool dark);

/* It then looks like time outside any region, and has no label and no mark. */
void weft_palette_hide(struct weft_palette *palette, uint32_t state);

/* Fades all but the states of these regions, which then show however brief they are. */
void weft_palette_seek(struct weft_palette *palette, const bool *regions, uint32_t count);

static inline uint32_t weft_palette_paper(const struct weft_palette *palette)
{
	return palette->states[palette->absent].colour;
}
