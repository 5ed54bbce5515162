#include "timeline/output/svg.h"

#include <math.h>

enum {
	MOST_BYTES = 1950000,
	LEAST_IMAGE_BYTES = 100000,
};

/* To two decimals, in any locale. */
static void add_number(GString *svg, const char *before, double value)
{
	char text[G_ASCII_DTOSTR_BUF_SIZE];

	g_string_append(svg, before);
	g_string_append(svg, g_ascii_formatd(text, sizeof text, "%.6g", round(value * 100) / 100));
}

static void add_frame(GString *svg, const char *element, const struct weft_point *corners)
{
	g_string_append(svg, element);
	add_number(svg, " x=\"", corners[0].x);
	add_number(svg, "\" y=\"", corners[0].y);
	add_number(svg, "\" width=\"", corners[1].x - corners[0].x);
	add_number(svg, "\" height=\"", corners[1].y - corners[0].y);
}

static void add_path(GString *svg, const struct weft_point *points, int count)
{
	for (int i = 0; i < count; i++) {
		add_number(svg, i ? "L" : "<path d=\"M", points[i].x);
		add_number(svg, " ", points[i].y);
	}
}

static void add_hatch(GString *svg, const struct weft_shape *shape, GHashTable *patterns)
{
	if (g_hash_table_add(patterns, GUINT_TO_POINTER(shape->colour + 1)))
		g_string_append_printf(
			svg,
			"<pattern id=\"h%06x\" width=\"%d\" height=\"%d\" viewBox=\"0 0 2 2\" "
			"patternUnits=\"userSpaceOnUse\">"
			"<path d=\"M0 0H1L0 1M2 0V1L1 2H0\" fill=\"#%06x\"/></pattern>\n",
			shape->colour, WEFT_HATCH_PERIOD, WEFT_HATCH_PERIOD, shape->colour);
	add_frame(svg, "<rect", shape->points);
	g_string_append_printf(svg, "\" fill=\"url(#h%06x)\"/>\n", shape->colour);
}

static void add_text(GString *svg, const struct weft_shape *shape)
{
	static const char *const anchors[] = {"", " text-anchor=\"middle\"",
					      " text-anchor=\"end\""};
	g_autofree char *escaped = g_markup_escape_text(shape->text, -1);

	add_number(svg, "<text x=\"", shape->points[0].x);
	add_number(svg, "\" y=\"", shape->points[0].y);
	add_number(svg, "\" font-size=\"", shape->style.size);
	g_string_append_printf(svg, "\" fill=\"#%06x\"%s%s%s>%s", shape->colour,
			       anchors[shape->style.anchor],
			       shape->style.bold ? " font-weight=\"bold\"" : "",
			       shape->aside ? " xml:space=\"preserve\"" : "", escaped);
	if (shape->aside) {
		g_autofree char *aside = g_markup_printf_escaped("<tspan fill=\"#%06x\">%s</tspan>",
								 WEFT_ASIDE_COLOUR, shape->aside);

		g_string_append(svg, aside);
	}
	g_string_append(svg, "</text>\n");
}

static char *encode_image(const struct weft_image *image, size_t limit)
{
	g_autofree struct weft_image *coarser = NULL;
	g_autoptr(GByteArray) png = NULL;

	while (!(png = weft_image_encode(image, limit))) {
		/* Lines go first: merged columns would beat against the rhythm of a loop. */
		bool wide = image->width >= 4 * image->height;
		struct weft_image *next =
			weft_image_resize(image, wide ? (image->width + 1) / 2 : image->width,
					  wide ? image->height : (image->height + 1) / 2);

		g_free(coarser);
		image = coarser = next;
	}
	return g_base64_encode(png->data, png->len);
}

static void add_shape(GString *svg, const struct weft_shape *shape, GHashTable *patterns)
{
	switch (shape->kind) {
	case WEFT_SHAPE_BOX:
		add_frame(svg, "<rect", shape->points);
		g_string_append_printf(svg, "\" fill=\"#%06x\"/>\n", shape->colour);
		break;
	case WEFT_SHAPE_HATCH:
		add_hatch(svg, shape, patterns);
		break;
	case WEFT_SHAPE_IMAGE:
		add_frame(svg, "<image", shape->points);
		g_string_append(svg, "\" preserveAspectRatio=\"none\" "
				     "image-rendering=\"optimizeSpeed\" "
				     "style=\"image-rendering:pixelated\" "
				     "xlink:href=\"data:image/png;base64,");
		break;
	case WEFT_SHAPE_LINE:
		add_path(svg, shape->points, 2);
		g_string_append_printf(svg, "\" stroke=\"#%06x\"/>\n", shape->colour);
		break;
	case WEFT_SHAPE_TRIANGLE:
		add_path(svg, shape->points, 3);
		g_string_append_printf(svg, "Z\" fill=\"#%06x\"/>\n", shape->colour);
		break;
	case WEFT_SHAPE_HALO:
		add_path(svg, shape->points, 3);
		add_number(svg, "Z\" stroke-width=\"", WEFT_HALO_WIDTH);
		add_number(svg, "\" stroke-opacity=\"", WEFT_HALO_OPACITY);
		g_string_append_printf(
			svg, "\" stroke-linejoin=\"bevel\" stroke=\"#%06x\" fill=\"none\"/>\n",
			shape->colour);
		break;
	case WEFT_SHAPE_TEXT:
		add_text(svg, shape);
		break;
	}
}

GBytes *weft_svg_encode(const struct weft_drawing *drawing)
{
	g_autoptr(GHashTable) patterns = g_hash_table_new(NULL, NULL);
	GString *svg = g_string_new("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
	const struct weft_image *image = NULL;
	gssize image_at = 0;

	g_string_append_printf(svg,
			       "<svg xmlns=\"http://www.w3.org/2000/svg\" "
			       "xmlns:xlink=\"http://www.w3.org/1999/xlink\" "
			       "width=\"%u\" height=\"%u\" viewBox=\"0 0 %u %u\" "
			       "font-family=\"" WEFT_FONTS "\" "
			       "stroke-width=\"" G_STRINGIFY(
				       WEFT_LINE_WIDTH) "\">\n"
							"<rect width=\"100%%\" height=\"100%%\" "
							"fill=\"#ffffff\"/>\n",
			       drawing->width, drawing->height, drawing->width, drawing->height);
	for (guint i = 0; i < drawing->shapes->len; i++) {
		const struct weft_shape *shape =
			&g_array_index(drawing->shapes, struct weft_shape, i);

		add_shape(svg, shape, patterns);
		if (shape->image) {
			image = shape->image;
			image_at = (gssize)svg->len;
			g_string_append(svg, "\"/>\n");
		}
	}
	g_string_append(svg, "</svg>\n");
	/* The image gets the room that the other shapes leave. */
	if (image) {
		gssize room = (MOST_BYTES - (gssize)svg->len) / 4 * 3;
		g_autofree char *data = encode_image(image, MAX(room, LEAST_IMAGE_BYTES));

		g_string_insert(svg, image_at, data);
	}
	return g_string_free_to_bytes(svg);
}
