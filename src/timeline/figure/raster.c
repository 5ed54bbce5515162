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

typedef int32_t channels_t __attribute__((vector_size(16)));
typedef uint32_t sums_t __attribute__((vector_size(16)));
typedef float reals_t __attribute__((vector_size(16)));

/* A loop for each column would end at an unpredictable share. So one loop keeps running sums of all
 * channels, in integers that wrap, and a column is the difference of two. */
void weft_raster_blend(struct weft_image *image, uint32_t line, const struct weft_columns *columns,
		       const struct weft_palette *palette)
{
	enum {
		POINT = 22
	};
	const channels_t masks = {0xff0000, 0xff00, 0xff};
	const reals_t units = {1 << (POINT - 16), 1 << (POINT - 8), 1 << POINT};
	const struct weft_share *shares = columns->shares;
	const struct weft_state *states = palette->states;
	const uint32_t *first = columns->first;
	uint32_t *pixels = &image->pixels[(size_t)line * image->width];
	size_t count = columns->count, total = first[count];
	g_autofree sums_t *sums = g_new(sums_t, total + 1);
	sums_t sum = sums[0] = (sums_t){0};

	for (size_t i = 0; i < total; i++) {
		channels_t colour = masks & (int32_t)states[shares[i].state].colour;
		reals_t part = __builtin_convertvector(colour, reals_t) * units * shares[i].share;

		sums[i + 1] = sum += (sums_t) __builtin_convertvector(part, channels_t);
	}
	for (size_t x = 0; x < count; x++) {
		sums_t mean = (sums[first[x + 1]] - sums[first[x]] + (1 << POINT) / 2) >> POINT;

		pixels[x] = mean[0] << 16 | mean[1] << 8 | mean[2];
	}
}
