#include "timeline/layout/view.h"

struct weft_rows weft_rows_spread(const struct weft_lanes *lanes, uint32_t merged, uint32_t height)
{
	uint32_t count = (lanes->count + merged - 1) / merged;
	struct weft_rows rows = {.items = g_new(struct weft_row, count),
				 .count = count,
				 .height = height,
				 .merged = merged,
				 .usual_height = (double)height / count};

	for (uint32_t i = 0, first = 0; i < count; i++, first += merged)
		rows.items[i] = (struct weft_row){.first = first,
						  .lanes = MIN(merged, lanes->count - first),
						  .top = i * rows.usual_height,
						  .height = rows.usual_height,
						  .label = lanes->items[first].label};
	weft_rows_index(&rows, lanes);
	return rows;
}

void weft_rows_index(struct weft_rows *rows, const struct weft_lanes *lanes)
{
	rows->of_lane = g_new(uint32_t, lanes->count);
	for (uint32_t i = 0; i < rows->count; i++)
		for (uint32_t lane = 0; lane < rows->items[i].lanes; lane++)
			rows->of_lane[rows->items[i].first + lane] = i;
}

void weft_rows_clear(struct weft_rows *rows)
{
	g_clear_pointer(&rows->items, g_free);
	g_clear_pointer(&rows->of_lane, g_free);
}
