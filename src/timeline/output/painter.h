/* Paints a drawing with cairo and Pango. It is a module of its own, so that no other command loads
 * those libraries, or needs them on a compute node. */
#pragma once

#include "timeline/output/drawing.h"

/* Each returns NULL, or a constant text that says what went wrong. */
struct weft_painter {
	/* `image` has the drawing's size. */
	const char *(*paint_image)(const struct weft_drawing *drawing, struct weft_image *image);
	const char *(*paint_pdf)(const struct weft_drawing *drawing, GByteArray *file);
};

__attribute__((visibility("default"))) extern const struct weft_painter weft_painter;
