/* Opaque rasters. */
#pragma once

#include <glib.h>
#include <stdint.h>

struct weft_image {
	uint32_t width, height;
	uint32_t pixels[]; /* 0xRRGGBB, row by row; the top byte means nothing */
};

/* Both give an image to free with g_free(). A resized pixel is the mean of the area it covers. */
struct weft_image *weft_image_new(uint32_t width, uint32_t height);
struct weft_image *weft_image_resize(const struct weft_image *image, uint32_t width,
				     uint32_t height);

/* A PNG file, or NULL as soon as it is clear that it takes more than `limit` bytes. */
GByteArray *weft_image_encode(const struct weft_image *image, size_t limit);

/* A weighted sum of colours. */
struct weft_blend {
	float red, green, blue;
};

static inline void weft_blend_add(struct weft_blend *blend, uint32_t colour, float weight)
{
	blend->red += weight * (float)(colour >> 16 & 0xff);
	blend->green += weight * (float)(colour >> 8 & 0xff);
	blend->blue += weight * (float)(colour & 0xff);
}

/* The weights must come to 1. */
static inline uint32_t weft_blend_colour(struct weft_blend blend)
{
	return (uint32_t)(blend.red + 0.49F) << 16 | (uint32_t)(blend.green + 0.49F) << 8 |
	       (uint32_t)(blend.blue + 0.49F);
}

/* How much of the pixel from `at` to `at + 1` lies between `from` and `to`. */
static inline float weft_pixel_overlap(uint32_t at, double from, double to)
{
	return (float)(MIN(to, at + 1) - MAX(from, at));
}
