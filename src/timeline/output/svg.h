/* Writes a drawing as SVG, with its text as text. */
#pragma once

#include "timeline/output/drawing.h"

/* The drawing has one image at most, which is made coarser if the file would reach 2 MB. */
GBytes *weft_svg_encode(const struct weft_drawing *drawing);
