#include "timeline/layout/style.h"

#include "timeline/layout/colour.h"

#define FADED_SHARE 0.18
#define LEAST_CONTRAST 0.25

enum {
	DARK_PAPER = 0x16181d,
	DARK_OUTSIDE = 0x2d3038,
};

struct weft_palette weft_palette_copy(const struct weft_palette *original, bool dark)
{
	struct weft_palette copy = *original;

	copy.states = g_memdup2(original->states, original->count * sizeof *original->states);
	if (!dark)
		return copy;
	for (struct weft_state *state = copy.states; state < copy.states + copy.first_gap; state++)
		if (weft_colour_distance(state->colour, DARK_OUTSIDE) < LEAST_CONTRAST)
			state->colour = weft_colour_mix(state->colour, 0xffffff, 0.7);
	copy.states[copy.outside].colour = DARK_OUTSIDE;
	copy.states[copy.absent].colour = DARK_PAPER;
	copy.states[copy.first_gap + WEFT_GAP_PAUSED].colour = 0x22334f;
	copy.states[copy.first_gap + WEFT_GAP_LOST].colour = 0x5c2429;
	return copy;
}

void weft_palette_hide(struct weft_palette *palette, uint32_t state)
{
	palette->states[state].hidden = true;
	palette->states[state].colour = palette->states[palette->outside].colour;
}

void weft_palette_seek(struct weft_palette *palette, const bool *regions, uint32_t count)
{
	uint32_t ground = palette->states[palette->outside].colour;

	palette->seeking = true;
	for (uint32_t i = 0; i < count; i++)
		palette->states[palette->of_region[i]].sought |= regions[i];
	for (struct weft_state *state = palette->states;
	     state < palette->states + palette->first_gap; state++)
		if (!state->sought)
			state->colour = weft_colour_mix(state->colour, ground, FADED_SHARE);
}
