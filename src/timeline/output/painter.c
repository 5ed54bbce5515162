#include "timeline/output/painter.h"

#include <cairo-pdf.h>
#include <pango/pangocairo.h>

#define POINTS_PER_PIXEL 0.75 /* as in SVG */

static void set_tint(cairo_t *cairo, uint32_t colour, double opacity)
{
	cairo_set_source_rgba(cairo, (colour >> 16 & 0xff) / 255.0, (colour >> 8 & 0xff) / 255.0,
			      (colour & 0xff) / 255.0, opacity);
}

static void set_colour(cairo_t *cairo, uint32_t colour)
{
	set_tint(cairo, colour, 1);
}

static cairo_surface_t *wrap_image(struct weft_image *image)
{
	return cairo_image_surface_create_for_data((unsigned char *)image->pixels,
						   CAIRO_FORMAT_RGB24, (int)image->width,
						   (int)image->height, 4 * (int)image->width);
}

static void add_frame(cairo_t *cairo, const struct weft_point *corners)
{
	cairo_rectangle(cairo, corners[0].x, corners[0].y, corners[1].x - corners[0].x,
			corners[1].y - corners[0].y);
}

static void add_path(cairo_t *cairo, const struct weft_point *points, int count)
{
	cairo_new_path(cairo);
	for (int i = 0; i < count; i++)
		cairo_line_to(cairo, points[i].x, points[i].y);
}

static void paint_hatch(cairo_t *cairo, const struct weft_shape *shape)
{
	const double period = WEFT_HATCH_PERIOD;
	const struct weft_point *corners = shape->points;
	double height = corners[1].y - corners[0].y;
	/* Stripes follow x + y, so that they run on from row to row. */
	int first = (int)((corners[0].x + corners[0].y) / period);
	int last = (int)((corners[1].x + corners[1].y) / period);

	cairo_save(cairo);
	add_frame(cairo, corners);
	cairo_clip(cairo);
	for (int stripe = first; stripe <= last; stripe++) {
		cairo_move_to(cairo, stripe * period - corners[0].y, corners[0].y);
		cairo_rel_line_to(cairo, period / 2, 0);
		cairo_rel_line_to(cairo, -height, height);
		cairo_rel_line_to(cairo, -period / 2, 0);
	}
	cairo_fill(cairo);
	cairo_restore(cairo);
}

static void paint_halo(cairo_t *cairo, const struct weft_shape *shape)
{
	cairo_save(cairo);
	set_tint(cairo, shape->colour, WEFT_HALO_OPACITY);
	cairo_set_line_width(cairo, WEFT_HALO_WIDTH);
	cairo_set_line_join(cairo, CAIRO_LINE_JOIN_BEVEL);
	add_path(cairo, shape->points, 3);
	cairo_close_path(cairo);
	cairo_stroke(cairo);
	cairo_restore(cairo);
}

static void paint_raster(cairo_t *cairo, const struct weft_shape *shape)
{
	cairo_surface_t *surface = wrap_image(shape->image);
	const struct weft_point *corners = shape->points;

	cairo_save(cairo);
	cairo_translate(cairo, corners[0].x, corners[0].y);
	cairo_scale(cairo, (corners[1].x - corners[0].x) / shape->image->width,
		    (corners[1].y - corners[0].y) / shape->image->height);
	cairo_set_source_surface(cairo, surface, 0, 0);
	cairo_pattern_set_filter(cairo_get_source(cairo), CAIRO_FILTER_NEAREST);
	cairo_paint(cairo);
	cairo_restore(cairo);
	cairo_surface_destroy(surface);
}

static void paint_text(cairo_t *cairo, PangoLayout *layout, const struct weft_shape *shape)
{
	PangoFontDescription *font = pango_font_description_new();
	PangoRectangle extent;

	pango_font_description_set_family_static(font, WEFT_FONTS);
	pango_font_description_set_absolute_size(font, shape->style.size * PANGO_SCALE);
	if (shape->style.bold)
		pango_font_description_set_weight(font, PANGO_WEIGHT_BOLD);
	pango_layout_set_font_description(layout, font);
	pango_font_description_free(font);
	pango_layout_set_text(layout, shape->text, -1);

	PangoLayoutLine *line = pango_layout_get_line_readonly(layout, 0);

	pango_layout_line_get_extents(line, NULL, &extent);
	cairo_move_to(cairo,
		      shape->points[0].x -
			      pango_units_to_double(extent.width) * shape->style.anchor / 2,
		      shape->points[0].y);
	pango_cairo_show_layout_line(cairo, line);
	if (shape->aside) {
		cairo_rel_move_to(cairo, pango_units_to_double(extent.width), 0);
		set_colour(cairo, WEFT_ASIDE_COLOUR);
		pango_layout_set_text(layout, shape->aside, -1);
		pango_cairo_show_layout_line(cairo, pango_layout_get_line_readonly(layout, 0));
	}
	cairo_new_path(cairo);
}

static void paint_shape(cairo_t *cairo, PangoLayout *layout, const struct weft_shape *shape)
{
	set_colour(cairo, shape->colour);
	switch (shape->kind) {
	case WEFT_SHAPE_BOX:
		add_frame(cairo, shape->points);
		cairo_fill(cairo);
		break;
	case WEFT_SHAPE_HATCH:
		paint_hatch(cairo, shape);
		break;
	case WEFT_SHAPE_IMAGE:
		paint_raster(cairo, shape);
		break;
	case WEFT_SHAPE_LINE:
		add_path(cairo, shape->points, 2);
		cairo_stroke(cairo);
		break;
	case WEFT_SHAPE_TRIANGLE:
		add_path(cairo, shape->points, 3);
		cairo_fill(cairo);
		break;
	case WEFT_SHAPE_HALO:
		paint_halo(cairo, shape);
		break;
	case WEFT_SHAPE_TEXT:
		paint_text(cairo, layout, shape);
		break;
	}
}

/* Without hinting, text is as wide in every format. */
static PangoLayout *new_layout(cairo_t *cairo)
{
	cairo_font_options_t *options = cairo_font_options_create();

	cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
	cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_SLIGHT);
	cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF);
	cairo_set_font_options(cairo, options);
	cairo_font_options_destroy(options);

	PangoLayout *layout = pango_cairo_create_layout(cairo);

#if PANGO_VERSION_CHECK(1, 44, 0)
	pango_context_set_round_glyph_positions(pango_layout_get_context(layout), FALSE);
#endif
	return layout;
}

/* Takes over `surface`. */
static const char *paint(const struct weft_drawing *drawing, cairo_surface_t *surface, double scale)
{
	cairo_t *cairo = cairo_create(surface);

	cairo_scale(cairo, scale, scale);

	PangoLayout *layout = new_layout(cairo);

	set_colour(cairo, 0xffffff);
	cairo_paint(cairo);
	cairo_set_line_width(cairo, WEFT_LINE_WIDTH);
	for (guint i = 0; i < drawing->shapes->len; i++)
		paint_shape(cairo, layout, &g_array_index(drawing->shapes, struct weft_shape, i));

	cairo_status_t status = cairo_status(cairo);

	g_object_unref(layout);
	cairo_destroy(cairo);
	cairo_surface_finish(surface);
	if (!status)
		status = cairo_surface_status(surface);
	cairo_surface_destroy(surface);
	return status ? cairo_status_to_string(status) : NULL;
}

static const char *paint_image(const struct weft_drawing *drawing, struct weft_image *image)
{
	return paint(drawing, wrap_image(image), 1);
}

static cairo_status_t append_bytes(void *file, const unsigned char *data, unsigned int size)
{
	g_byte_array_append(file, data, size);
	return CAIRO_STATUS_SUCCESS;
}

static const char *paint_pdf(const struct weft_drawing *drawing, GByteArray *file)
{
	return paint(drawing,
		     cairo_pdf_surface_create_for_stream(append_bytes, file,
							 drawing->width * POINTS_PER_PIXEL,
							 drawing->height * POINTS_PER_PIXEL),
		     POINTS_PER_PIXEL);
}

const struct weft_painter weft_painter = {paint_image, paint_pdf};
