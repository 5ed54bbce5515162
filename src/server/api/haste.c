#include "server/api/haste.h"

#include "archive/parallel.h"

enum {
	ROWS_PER_CORE = 1500000, /* that it decodes and paints in about 20 ms */
	ROWS_PER_LANE = 300,     /* what it costs to look at one at all */
	MOST_SERIES = 400,       /* of a fold */
	MOST_HALVINGS = 3,
};

static int64_t cost_of(const struct weft_view *view)
{
	int64_t cost = 0;

	for (uint32_t i = 0; i < view->rows->count; i++)
		if (weft_row_is_visible(view->rows, &view->rows->items[i]))
			cost += weft_columns_cost(view, &view->rows->items[i]) +
				(int64_t)ROWS_PER_LANE * view->rows->items[i].lanes;
	return cost;
}

/* The rows keep their places: each has only fewer of its lanes, evenly chosen. */
static bool thin_counters(struct weft_scene *scene)
{
	struct weft_rows *rows = &scene->sheet.rows;
	bool thinned = false;

	for (struct weft_row *row = rows->items; row < rows->items + rows->count; row++) {
		struct weft_lane *lanes = &scene->sheet.lanes.items[row->first];

		if (row->lanes <= 2 * MOST_SERIES ||
		    !weft_row_has_counters(&scene->plot.view, row) ||
		    !weft_row_is_visible(rows, row))
			continue;
		for (uint64_t i = 0; i < MOST_SERIES; i++)
			lanes[i] = lanes[i * row->lanes / MOST_SERIES];
		row->lanes = MOST_SERIES;
		thinned = true;
	}
	return thinned;
}

bool weft_scene_hasten(struct weft_scene *scene)
{
	struct weft_view *view = &scene->plot.view, narrower = *view;
	struct weft_rows *rows = &scene->sheet.rows;
	bool thinned = thin_counters(scene);
	int64_t budget = (int64_t)ROWS_PER_CORE * weft_core_count(), cost = cost_of(view);
	bool rough = cost > budget && rows->merged > 1;

	for (uint32_t i = scene->sheet.pinned_rows; rough && i < rows->count; i++)
		if (rows->items[i].height == rows->usual_height)
			rows->items[i].lanes = 1;
	cost = rough ? cost_of(view) : cost;
	for (int i = 0; i < MOST_HALVINGS && cost > budget && (narrower.columns /= 2) > 0; i++) {
		int64_t less = cost_of(&narrower);

		/* Blocks are decoded whole, so it may not help. */
		if (less < cost * 3 / 4) {
			cost = less;
			view->columns = narrower.columns;
			rough = true;
		}
	}
	return rough || thinned;
}
