#include "timeline/output/drawing.h"

#include "text/display.h"

#include <math.h>

#define BASELINE_BELOW_MIDDLE 0.35 /* of the font's size */

enum {
	MOST_CHARACTERS = 160
};

static void clear_shape(void *data)
{
	struct weft_shape *shape = data;

	g_free(shape->image);
	g_free(shape->text);
	g_free(shape->aside);
}

struct weft_drawing *weft_drawing_new(uint32_t width, uint32_t height)
{
	struct weft_drawing *drawing = g_new(struct weft_drawing, 1);

	*drawing = (struct weft_drawing){width, height,
					 g_array_new(FALSE, FALSE, sizeof(struct weft_shape))};
	g_array_set_clear_func(drawing->shapes, clear_shape);
	return drawing;
}

void weft_drawing_free(struct weft_drawing *drawing)
{
	if (drawing)
		g_array_unref(drawing->shapes);
	g_free(drawing);
}

void weft_drawing_absorb(struct weft_drawing *drawing, struct weft_drawing *layer)
{
	g_array_append_vals(drawing->shapes, layer->shapes->data, layer->shapes->len);
	g_array_set_clear_func(layer->shapes, NULL);
	weft_drawing_free(layer);
}

struct weft_shape *weft_drawing_add(struct weft_drawing *drawing, enum weft_shape_kind kind,
				    uint32_t colour, double x0, double y0, double x1, double y1)
{
	struct weft_shape shape = {.kind = kind, .colour = colour, .points = {{x0, y0}, {x1, y1}}};

	g_array_append_val(drawing->shapes, shape);
	return &g_array_index(drawing->shapes, struct weft_shape, drawing->shapes->len - 1);
}

void weft_drawing_triangle(struct weft_drawing *drawing, enum weft_shape_kind kind, uint32_t colour,
			   struct weft_point a, struct weft_point b, struct weft_point c)
{
	weft_drawing_add(drawing, kind, colour, a.x, a.y, b.x, b.y)->points[2] = c;
}

static double character_width(const struct weft_text_style *style, gunichar character)
{
	static const struct {
		const char *characters;
		double ems;
	} classes[] = {
		{"ijl'", 0.28},      {"I ,.:;/\\|J", 0.34}, {"ftr()[]-!", 0.41},
		{"_sczL*\"?", 0.56}, {"mwMW%@", 1},         {"ABCDGHKNOQRUVXZ&#+<=>^~", 0.8},
	};
	double ems = 0.64;

	if (character >= 0x80 && character != 0xb5) /* the µ of µs is an ordinary letter */
		ems = g_unichar_iszerowidth(character) ? 0
		      : g_unichar_iswide(character)    ? 1.1
						       : 0.85;
	for (size_t i = 0; character < 0x80 && i < G_N_ELEMENTS(classes); i++)
		if (strchr(classes[i].characters, (int)character))
			ems = classes[i].ems;
	return ems * style->size * (style->bold ? 1.15 : 1);
}

/* XML also has no place for the two last code points of the first plane. */
static gunichar *printable(const char *text, long *length)
{
	g_autofree char *shown = weft_display_text(text);
	gunichar *characters = g_utf8_to_ucs4_fast(shown, -1, length);

	for (long i = 0; i < *length; i++)
		if (characters[i] == 0xfffe || characters[i] == 0xffff)
			characters[i] = 0xfffd;
	return characters;
}

static double width_of(const struct weft_text_style *style, const gunichar *characters, long length)
{
	double width = 0;

	for (long i = 0; i < length; i++)
		width += character_width(style, characters[i]);
	return width;
}

double weft_text_width(const struct weft_text_style *style, const char *text)
{
	long length;
	g_autofree gunichar *characters = printable(text, &length);

	return width_of(style, characters, length);
}

/* Keeps both ends, since names often differ only in a prefix or in a number at the end. */
static char *shorten(const struct weft_text_style *style, const char *text, double room)
{
	long length;
	g_autofree gunichar *characters = printable(text, &length);
	long head = 0;
	long tail = 0;

	if (length <= MOST_CHARACTERS && width_of(style, characters, length) <= room + 0.01)
		return g_ucs4_to_utf8(characters, length, NULL, NULL, NULL);
	room -= style->size * 1.15;
	while (head + tail < MIN(length - 1, MOST_CHARACTERS)) {
		bool to_head = head <= 2 * tail;

		room -= character_width(style, characters[to_head ? head : length - 1 - tail]);
		if (room < 0)
			break;
		++*(to_head ? &head : &tail);
	}
	characters[head] = 0x2026;
	memmove(characters + head + 1, characters + length - tail, tail * sizeof *characters);
	return g_ucs4_to_utf8(characters, head + 1 + tail, NULL, NULL, NULL);
}

struct weft_shape *weft_drawing_text(struct weft_drawing *drawing,
				     const struct weft_text_style *style, double x, double y,
				     double room, const char *text)
{
	double baseline = round(y + style->size * BASELINE_BELOW_MIDDLE);
	struct weft_shape *shape =
		weft_drawing_add(drawing, WEFT_SHAPE_TEXT, style->colour, x, baseline, x, baseline);

	shape->text = shorten(style, text, room);
	shape->style = *style;
	return shape;
}
