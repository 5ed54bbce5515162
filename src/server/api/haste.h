/* While the user moves, a rougher picture soon is worth more than the exact one later. */
#pragma once

#include "server/api/scene.h"

/* Makes a costly scene cheap, by fewer columns, by some of the series of a fold, and by one lane
 * for all that are merged for want of pixels. Returns whether it did. */
bool weft_scene_hasten(struct weft_scene *scene);
