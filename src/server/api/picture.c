#include "server/api/picture.h"

#include "archive/wide.h"
#include "server/json.h"
#include "text/encode.h"

static void put_texts(GString *out, const struct weft_drawing *drawing)
{
	weft_json_open(out, "texts", '[');
	for (guint i = 0; i < drawing->shapes->len; i++)
		if (g_array_index(drawing->shapes, struct weft_shape, i).kind == WEFT_SHAPE_TEXT)
			weft_json_text(out, NULL,
				       g_array_index(drawing->shapes, struct weft_shape, i).text);
	weft_json_close(out, ']');
}

static void put_shape(GString *out, const struct weft_shape *shape)
{
	struct weft_point points[] = {shape->points[0], shape->points[1], shape->points[2]};

	if (shape->kind == WEFT_SHAPE_TEXT)
		points[1] = (struct weft_point){shape->style.size, shape->style.anchor};

	float numbers[] = {(float)shape->kind, (float)shape->colour, (float)points[0].x,
			   (float)points[0].y, (float)points[1].x,   (float)points[1].y,
			   (float)points[2].x, (float)points[2].y};

	weft_encode_bytes(out, numbers, sizeof numbers);
}

static bool repeats(const struct weft_image *image, size_t y)
{
	const uint32_t *line = &image->pixels[y * image->width];

	return memcmp(line - image->width, line, image->width * sizeof *line) == 0;
}

/* Most lines are like the one above. Returns those that are not, and lists how often each comes. */
static GArray *put_lines(GString *out, const struct weft_image *image)
{
	GArray *distinct = g_array_new(FALSE, FALSE, sizeof(uint32_t));

	weft_json_integer(out, "width", image->width);
	weft_json_open(out, "lines", '[');
	for (uint32_t y = 0, end; y < image->height; y = end) {
		for (end = y + 1; end < image->height && repeats(image, end);)
			end++;
		weft_json_integer(out, NULL, end - y);
		g_array_append_val(distinct, y);
	}
	weft_json_close(out, ']');
	return distinct;
}

/* As the bytes red, green, blue and alpha, which a canvas takes without a pass of its own. */
WEFT_WIDE static void put_pixels(GString *out, const uint32_t *line, size_t count)
{
	uint32_t *restrict pixels = (void *)weft_encode_room(out, count * sizeof *pixels);

	for (size_t i = 0; i < count; i++)
		pixels[i] = GUINT32_TO_BE(line[i] << 8 | 0xff);
}

void weft_picture_send(const struct weft_drawing *drawing, struct weft_reply *reply)
{
	GString *out = reply->body;
	const struct weft_shape *raster = (const void *)drawing->shapes->data;

	while (!raster->image)
		raster++;

	const struct weft_image *image = raster->image;
	g_autoptr(GArray) lines = put_lines(out, image);

	put_texts(out, drawing);
	weft_json_integer(out, "shapes", drawing->shapes->len);
	weft_json_close(out, '}');
	/* A line's end, at which the numbers are aligned. */
	while (out->len % sizeof(float) != sizeof(float) - 1)
		weft_encode_literal(out, " ");
	weft_encode_literal(out, "\n");
	for (guint i = 0; i < drawing->shapes->len; i++)
		put_shape(out, &g_array_index(drawing->shapes, struct weft_shape, i));
	for (guint i = 0; i < lines->len; i++)
		put_pixels(out,
			   &image->pixels[(size_t)g_array_index(lines, uint32_t, i) * image->width],
			   image->width);
	reply->type = "application/octet-stream";
}
