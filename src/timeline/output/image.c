#include "timeline/output/image.h"

#include <stdbool.h>
#include <stdlib.h>
#include <zlib.h>

enum {
	PNG_TRUE_COLOUR = 2,
	PNG_FILTER_PAETH = 4,
};

struct weft_image *weft_image_new(uint32_t width, uint32_t height)
{
	struct weft_image *image =
		g_malloc0(sizeof *image + (size_t)width * height * sizeof(uint32_t));

	image->width = width;
	image->height = height;
	return image;
}

struct weft_image *weft_image_resize(const struct weft_image *image, uint32_t width,
				     uint32_t height)
{
	struct weft_image *resized = weft_image_new(width, height);
	uint32_t *out = resized->pixels;
	double across = (double)image->width / width;
	double down = (double)image->height / height;
	float per_area = (float)(1 / (across * down));

	for (uint32_t y = 0; y < height; y++) {
		double top = y * down;
		double bottom = MIN(top + down, image->height);

		for (uint32_t x = 0; x < width; x++) {
			double left = x * across;
			double right = MIN(left + across, image->width);
			struct weft_blend blend = {0};

			for (uint32_t v = (uint32_t)top; v < bottom; v++)
				for (uint32_t u = (uint32_t)left; u < right; u++)
					weft_blend_add(&blend, image->pixels[v * image->width + u],
						       weft_pixel_overlap(u, left, right) *
							       weft_pixel_overlap(v, top, bottom) *
							       per_area);
			*out++ = weft_blend_colour(blend);
		}
	}
	return resized;
}

static void append_word(GByteArray *file, uint32_t word)
{
	word = GUINT32_TO_BE(word);
	g_byte_array_append(file, (const uint8_t *)&word, sizeof word);
}

static void append_chunk(GByteArray *file, const char *type, const void *data, uint32_t size)
{
	append_word(file, size);
	g_byte_array_append(file, (const uint8_t *)type, 4);
	g_byte_array_append(file, data, size);
	append_word(file, crc32(0, file->data + file->len - size - 4, size + 4));
}

static int predict(int left, int above, int corner)
{
	int to_left = abs(above - corner);
	int to_above = abs(left - corner);
	int to_corner = abs(left + above - 2 * corner);

	if (to_left <= to_above && to_left <= to_corner)
		return left;
	return to_above <= to_corner ? above : corner;
}

static void filter_line(const uint32_t *line, const uint32_t *above, uint32_t width, uint8_t *out)
{
	uint32_t left = 0;
	uint32_t corner = 0;

	memset(out, 0, 1 + 3 * width);
	*out++ = PNG_FILTER_PAETH;
	for (uint32_t x = 0; x < width; left = line[x], corner = above[x], x++, out += 3) {
		if ((line[x] == left && above[x] == corner) ||
		    (line[x] == above[x] && left == corner))
			continue;
		for (int i = 0, shift = 16; i < 3; i++, shift -= 8)
			out[i] = (line[x] >> shift) - predict((uint8_t)(left >> shift),
							      (uint8_t)(above[x] >> shift),
							      (uint8_t)(corner >> shift));
	}
}

static void compress_line(z_stream *stream, uint8_t *line, uint32_t size, bool is_last,
			  GByteArray *file)
{
	uint8_t buffer[1 << 16];

	stream->next_in = line;
	stream->avail_in = size;
	do {
		stream->next_out = buffer;
		stream->avail_out = sizeof buffer;
		deflate(stream, is_last ? Z_FINISH : Z_NO_FLUSH);
		if (stream->avail_out < sizeof buffer)
			append_chunk(file, "IDAT", buffer, sizeof buffer - stream->avail_out);
	} while (!stream->avail_out);
}

/* Not cairo's writer: SVG has to work without cairo, and one filter with run lengths alone suits a
 * timeline and is much quicker. */
GByteArray *weft_image_encode(const struct weft_image *image, size_t limit)
{
	struct {
		uint32_t width, height;
		uint8_t depth, colour_type, methods[3];
	} header = {
		GUINT32_TO_BE(image->width), GUINT32_TO_BE(image->height), 8, PNG_TRUE_COLOUR, {0}};
	uint32_t line_size = 1 + 3 * image->width;
	g_autoptr(GByteArray) file = g_byte_array_new();
	uint8_t *filtered = g_malloc(line_size);
	uint32_t *black = g_new0(uint32_t, image->width);
	z_stream stream = {0};

	if (deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, MAX_WBITS, 8, Z_RLE) != Z_OK)
		g_error("out of memory");
	g_byte_array_append(file, (const uint8_t *)"\x89PNG\r\n\x1a\n", 8);
	append_chunk(file, "IHDR", &header, 13);
	for (uint32_t y = 0; y < image->height && file->len <= limit; y++) {
		const uint32_t *line = image->pixels + (size_t)y * image->width;

		filter_line(line, y ? line - image->width : black, image->width, filtered);
		compress_line(&stream, filtered, line_size, y + 1 == image->height, file);
	}
	deflateEnd(&stream);
	g_free(filtered);
	g_free(black);
	append_chunk(file, "IEND", "", 0);
	return file->len <= limit ? g_steal_pointer(&file) : NULL;
}
