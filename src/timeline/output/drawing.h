/* A picture as a list of shapes, which every format writes in its own way. Lengths are in pixels
 * from the top left, and colours are 0xRRGGBB. */
#pragma once

#include "timeline/output/image.h"

#include <stdbool.h>

#define WEFT_FONTS "DejaVu Sans, Verdana, Arial, sans-serif"
#define WEFT_LINE_WIDTH 1.0
#define WEFT_HALO_WIDTH 2.6
#define WEFT_HALO_OPACITY 0.8

enum {
	WEFT_ASIDE_COLOUR = 0x666666,
	WEFT_HATCH_PERIOD = 8, /* half of which is stripe */
};

enum weft_shape_kind {
	WEFT_SHAPE_BOX,      /* from corner 0 to corner 1 */
	WEFT_SHAPE_HATCH,    /* likewise, in diagonal stripes with nothing between */
	WEFT_SHAPE_IMAGE,    /* likewise */
	WEFT_SHAPE_LINE,     /* from point 0 to point 1 */
	WEFT_SHAPE_TRIANGLE, /* filled */
	WEFT_SHAPE_HALO,     /* a wide, translucent line round three points, which may coincide */
	WEFT_SHAPE_TEXT,     /* with its anchor on the baseline at point 0 */
};

/* In halves of the text's width that lie to its left. */
enum weft_anchor {
	WEFT_ANCHOR_START,
	WEFT_ANCHOR_MIDDLE,
	WEFT_ANCHOR_END,
};

struct weft_text_style {
	double size;
	uint32_t colour;
	enum weft_anchor anchor;
	bool bold;
};

struct weft_point {
	double x, y;
};

struct weft_shape {
	enum weft_shape_kind kind;
	uint32_t colour;
	struct weft_point points[3];
	struct weft_image *image;
	char *text;  /* printable UTF-8 */
	char *aside; /* NULL, or printable text that runs on in WEFT_ASIDE_COLOUR */
	struct weft_text_style style;
};

/* White where there is no shape. It owns the texts and images of its shapes. */
struct weft_drawing {
	uint32_t width, height;
	GArray *shapes;
};

struct weft_drawing *weft_drawing_new(uint32_t width, uint32_t height);
void weft_drawing_free(struct weft_drawing *drawing);

/* Moves the shapes of `layer` on top of the others, and frees it. */
void weft_drawing_absorb(struct weft_drawing *drawing, struct weft_drawing *layer);

/* For a shape of two points. The result is valid until the next one is added. */
struct weft_shape *weft_drawing_add(struct weft_drawing *drawing, enum weft_shape_kind kind,
				    uint32_t colour, double x0, double y0, double x1, double y1);

/* For a shape of three points. */
void weft_drawing_triangle(struct weft_drawing *drawing, enum weft_shape_kind kind, uint32_t colour,
			   struct weft_point a, struct weft_point b, struct weft_point c);

/* Adds any text, centred on `y`, made printable and shortened in the middle to fit `room`. */
struct weft_shape *weft_drawing_text(struct weft_drawing *drawing,
				     const struct weft_text_style *style, double x, double y,
				     double room, const char *text);

/* The room that a text needs. An SVG's font is the reader's choice, so this asks no font: it errs
 * on the wide side of the widest in WEFT_FONTS. */
double weft_text_width(const struct weft_text_style *style, const char *text);
