/* Keeps in sight what the true mix of a column would lose. */
#pragma once

#include "timeline/layout/columns.h"

/* Gives at least the share `least` of a column to a state that is sought, or that is rare in the
 * run and fills one of the merged lanes. The other states keep their proportions. */
void weft_columns_emphasise(struct weft_columns *columns, const struct weft_palette *palette,
			    float least);
