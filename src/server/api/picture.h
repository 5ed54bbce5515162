/* A drawing as the page takes it: JSON, then the shapes as numbers, then the image's pixels. */
#pragma once

#include "server/request.h"
#include "timeline/output/drawing.h"

/* The body must hold an open JSON object, which this closes. The drawing must have one image. */
void weft_picture_send(const struct weft_drawing *drawing, struct weft_reply *reply);
