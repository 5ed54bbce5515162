/* Paints rows into pixels by exact area, so that there are no seams and no moiré. */
#pragma once

#include "timeline/layout/cells.h"
#include "timeline/output/image.h"

/* Fills `height` lines of `image` from line `top` on. */
void weft_raster_stack(struct weft_image *image, uint32_t top, uint32_t height, const GArray *cells,
		       const struct weft_palette *palette);

/* Fills one line with the mean colour of each column. */
void weft_raster_blend(struct weft_image *image, uint32_t line, const struct weft_columns *columns,
		       const struct weft_palette *palette);
