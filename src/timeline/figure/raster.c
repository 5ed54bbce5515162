#include "timeline/figure/raster.h"

/* Paints one column, whose cells begin at `cell`. */
static void paint_column(uint32_t column, const struct weft_cell *cell, const struct weft_cell *end,
			 const struct weft_palette *palette, struct weft_blend *blends,
			 uint32_t height)
{
	memset(blends, 0, height * sizeof *blends);
	for (; cell < end && cell->left < (float)(column + 1); cell++) {
		float width = weft_pixel_overlap(column, cell->left, cell->right);
		double top = (1.0 - cell->high) * height;
		double bottom = (1.0 - cell->low) * height;

		for (uint32_t y = (uint32_t)top; y < bottom; y++)
			weft_blend_add(&blends[y], palette->states[cell->state].colour,
				       width * weft_pixel_overlap(y, top, bottom));
	}
}

void weft_raster_stack(struct weft_image *image, uint32_t top, uint32_t height, const GArray *cells,
		       const struct weft_palette *palette)
{
	struct weft_blend *blends = g_new(struct weft_blend, height);
	const struct weft_cell *cell = &g_array_index(cells, struct weft_cell, 0);
	const struct weft_cell *end = cell + cells->len;

	for (uint32_t x = 0; x < image->width; x++) {
		while (cell < end && cell->right <= (float)x)
			cell++;
		paint_column(x, cell, end, palette, blends, height);
		for (uint32_t y = 0; y < height; y++)
			image->pixels[(top + y) * image->width + x] = weft_blend_colour(blends[y]);
	}
	g_free(blends);
}

void weft_raster_blend(struct weft_image *image, uint32_t line, const struct weft_columns *columns,
		       const struct weft_palette *palette)
{
	for (uint32_t x = 0; x < columns->count; x++) {
		struct weft_blend blend = {0};

		for (uint32_t i = columns->first[x]; i < columns->first[x + 1]; i++)
			weft_blend_add(&blend, palette->states[columns->shares[i].state].colour,
				       columns->shares[i].share);
		image->pixels[line * image->width + x] = weft_blend_colour(blend);
	}
}
