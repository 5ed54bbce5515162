#include "timeline/layout/seams.h"

#include "archive/cursor.h"

enum {
	NARROWEST_SPAN = 4, /* columns */
	LETTER_WIDTH = 7,
	ROOM_FOR_ANY_NAME = 100,
	AFFORDABLE_ROWS = 20000,
	MOST_DEPTH = WEFT_MOST_TIERS,
};

/* The last wide span of one depth. */
struct neighbour {
	double right;
	uint32_t colour; /* WEFT_NONE before the first */
};

bool weft_seams_find(const struct weft_view *view, const struct weft_palette *palette,
		     const struct weft_row *row, GArray *seams, GError **error)
{
	const struct weft_archive *archive = view->archive;
	uint32_t track = view->lanes->items[row->first].track;

	if (row->lanes > 1 || track == WEFT_NONE ||
	    weft_cursor_cost(archive, WEFT_SPANS, track, view->from, view->to) > AFFORDABLE_ROWS)
		return true;

	struct weft_cursor *cursor =
		weft_cursor_open(archive, WEFT_SPANS, track, view->from, view->to);
	struct neighbour before[MOST_DEPTH];

	memset(before, 0xff, sizeof before);
	for (const struct weft_span *span; (span = weft_cursor_next(cursor));) {
		if (span->depth >= MOST_DEPTH)
			continue;

		uint32_t state = palette->of_region[archive->places[span->place].region];
		double left = weft_view_clamped_x(view, span->start);
		struct neighbour own = {weft_view_clamped_x(view, span->end),
					palette->states[state].colour};
		struct neighbour *last = &before[span->depth];

		/* A sliver between two wide spans does not set them apart. */
		if (own.right - left < NARROWEST_SPAN || palette->states[state].hidden)
			continue;
		if (last->colour == own.colour && left - last->right < 1)
			g_array_append_vals(seams,
					    &(struct weft_seam){(float)left,
								row->tiers ? span->depth : 0,
								state},
					    1);
		*last = own;
	}
	return weft_cursor_close(cursor, error);
}

/* The first seam of a tier from `*next` on that lies within a stretch, or else the stretch's end.
 */
static float next_edge(const GArray *seams, uint32_t tier, struct weft_cell stretch, guint *next)
{
	for (; *next < seams->len; ++*next) {
		const struct weft_seam *seam = &g_array_index(seams, struct weft_seam, *next);

		if (seam->tier == tier && seam->x > stretch.left)
			return MIN(seam->x, stretch.right);
	}
	return stretch.right;
}

GArray *weft_seams_divide(const GArray *seams, uint32_t tier, const GArray *stretches,
			  const struct weft_palette *palette)
{
	GArray *parts = g_array_new(FALSE, FALSE, sizeof(struct weft_cell));
	guint next = 0;

	for (guint i = 0; i < stretches->len; i++) {
		struct weft_cell rest = g_array_index(stretches, struct weft_cell, i);
		float roomy =
			(float)MIN(LETTER_WIDTH * (strlen(palette->states[rest.state].name) + 1),
				   ROOM_FOR_ANY_NAME);

		for (bool joins = false; rest.left < rest.right;) {
			struct weft_cell part = rest;

			rest.left = part.right = next_edge(seams, tier, rest, &next);

			bool narrow = part.right - part.left < roomy;

			if (joins && narrow)
				g_array_index(parts, struct weft_cell, parts->len - 1).right =
					part.right;
			else
				g_array_append_val(parts, part);
			joins = narrow;
		}
	}
	return parts;
}
