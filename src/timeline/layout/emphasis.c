#include "timeline/layout/emphasis.h"

#define RARE_SHARE 0.002 /* of the time in all states */

#define FULL 0.999F

static inline bool stands_out(const struct weft_palette *palette, struct weft_share share,
			      uint32_t lanes)
{
	const struct weft_state *state = &palette->states[share.state];

	if (state->hidden || share.state >= palette->first_gap)
		return false;
	return palette->seeking ? state->sought
				: share.share * (float)lanes >= FULL &&
					  (double)state->run_ns < RARE_SHARE * palette->run_ns;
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
