/* The plot that a request describes: its window, rows, colours and what lies over them. */
#pragma once

#include "server/api/focus.h"
#include "timeline/figure/plot.h"
#include "timeline/sheet/sheet.h"

/* It points into itself, and so must stay where it is. */
typedef struct weft_scene {
	struct weft_palette palette;
	struct weft_sheet sheet;
	struct weft_plot plot;    /* without a drawing */
	struct weft_focus *focus; /* or NULL */
} weft_scene_t;

/* `scene` must be zero. False if the request has an error. */
bool weft_scene_read(struct weft_session *session, struct weft_request *request,
		     struct weft_scene *scene);

void weft_scene_clear(struct weft_scene *scene);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(weft_scene_t, weft_scene_clear)
