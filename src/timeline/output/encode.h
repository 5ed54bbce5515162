/* Turns a drawing into the bytes of a file. */
#pragma once

#include "archive/error.h"
#include "timeline/output/drawing.h"

enum weft_picture_format {
	WEFT_PICTURE_SVG,
	WEFT_PICTURE_PNG,
	WEFT_PICTURE_PDF,
};

/* Tells the format by a file's ending. Fails with WEFT_ERROR_USAGE. */
bool weft_picture_format_of(const char *path, enum weft_picture_format *format, GError **error);

/* `modules` is the folder that holds the painter, which PNG and PDF need. */
GBytes *weft_drawing_encode(const struct weft_drawing *drawing, enum weft_picture_format format,
			    const char *modules, GError **error);
