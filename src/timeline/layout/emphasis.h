/* Keeps in sight what the true mix of a column would lose. */
#pragma once

#include "timeline/layout/columns.h"

/* Whether it is sought or, outside a search, rare in the run. */
bool weft_state_stands_out(const struct weft_palette *palette, uint32_t index);

/* Gives at least the share `least` of a column to a state that is sought, or that is rare in the
 * run and fills one of the merged lanes. The other states keep their proportions. */
void weft_columns_emphasise(struct weft_columns *columns, const struct weft_palette *palette,
			    float least);
