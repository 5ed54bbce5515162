#include "timeline/layout/emphasis.h"

#define RARE_SHARE 0.002 /* of the time in all states */

#define FULL 0.999F

bool weft_state_stands_out(const struct weft_palette *palette, uint32_t index)
{
	const struct weft_state *state = &palette->states[index];

	return !state->hidden && index < palette->first_gap &&
	       (palette->seeking ? state->sought
				 : (double)state->run_ns < RARE_SHARE * palette->run_ns);
}

static inline bool stands_out(const struct weft_palette *palette, struct weft_share share,
			      uint32_t lanes)
{
	return (palette->seeking || share.share * (float)lanes >= FULL) &&
	       weft_state_stands_out(palette, share.state);
}

void weft_columns_emphasise(struct weft_columns *columns, const struct weft_palette *palette,
			    float least)
{
	if (columns->lanes == 1 && !palette->seeking)
		return;
	for (uint32_t column = 0; column < columns->count; column++) {
		struct weft_share *first = &columns->shares[columns->first[column]];
		struct weft_share *end = &columns->shares[columns->first[column + 1]];
		float sum = 0;

		for (const struct weft_share *share = first; share < end; share++)
			sum += stands_out(palette, *share, columns->lanes) ? share->share : 0;
		if (sum == 0 || sum >= least)
			continue;
		for (struct weft_share *share = first; share < end; share++)
			share->share *= stands_out(palette, *share, columns->lanes)
						? least / sum
						: (1 - least) / (1 - sum);
	}
}
