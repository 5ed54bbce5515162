/* Draws the row labels and the ruler. */
#include "timeline/figure/plot.h"

#include "timeline/layout/ruler.h"

enum {
	LABEL_GAP = 8,
	LEAST_LABEL_SIZE = 8,
	SPARSE_LABEL_DISTANCE = 22, /* where not every row can have one */
	TICK_LENGTH = 4,
	RULER_HEIGHT = 28,
	CAPTION_HEIGHT = 16,
};

static const struct weft_text_style row_style = {
	.size = WEFT_TEXT_SIZE, .colour = WEFT_INK, .anchor = WEFT_ANCHOR_END};

double weft_lanes_label_width(const struct weft_lanes *lanes)
{
	double width = 0;

	for (uint32_t i = 0; i < lanes->count; i++)
		width = fmax(width, weft_text_width(&row_style, lanes->items[i].label));
	return width + LABEL_GAP;
}

/* In lanes: 1 if they all fit, else the first of 2, 5, 10, 20 and so on that leaves room. */
static uint32_t label_step(double lane_height)
{
	uint32_t step = 1;

	if (lane_height > LEAST_LABEL_SIZE)
		return 1;
	for (int i = 0; step * lane_height < SPARSE_LABEL_DISTANCE; i++)
		step = i % 3 == 1 ? step / 2 * 5 : step * 2;
	return step;
}

void weft_plot_draw_row_labels(const struct weft_plot *plot)
{
	const struct weft_view *view = &plot->view;
	double lane_height = view->rows->usual_height / view->rows->merged;
	uint32_t step = label_step(lane_height);
	struct weft_text_style style = row_style;
	double x = plot->left - LABEL_GAP;

	style.size = MIN(WEFT_TEXT_SIZE, MAX(floor(step * lane_height) - 2, LEAST_LABEL_SIZE));
	for (uint32_t lane = 0; lane < view->lanes->count; lane += step) {
		struct weft_band band =
			weft_row_band(&view->rows->items[view->rows->of_lane[lane]], 0);
		double y = plot->top + (band.top + band.bottom) / 2;

		weft_drawing_text(plot->drawing, &style, x, y, x - WEFT_MARGIN,
				  view->lanes->items[lane].label);
		if (step > 1)
			weft_drawing_add(plot->drawing, WEFT_SHAPE_BOX, WEFT_FAINT_INK,
					 plot->left - TICK_LENGTH, floor(y), plot->left,
					 floor(y) + 1);
	}
}

uint32_t weft_ruler_height(const struct weft_view *view)
{
	struct weft_ruler ruler = weft_ruler_lay_out(view->from, view->to, view->columns);

	g_array_unref(ruler.ticks);
	return RULER_HEIGHT + (*ruler.origin ? CAPTION_HEIGHT : 0);
}

void weft_plot_draw_ruler(const struct weft_plot *plot)
{
	const struct weft_text_style style = {
		.size = WEFT_TEXT_SIZE, .colour = WEFT_INK, .anchor = WEFT_ANCHOR_MIDDLE};
	const struct weft_view *view = &plot->view;
	struct weft_drawing *drawing = plot->drawing;
	struct weft_ruler ruler = weft_ruler_lay_out(view->from, view->to, view->columns);
	double y = plot->top + plot->rows.height + 2;

	weft_drawing_add(drawing, WEFT_SHAPE_BOX, WEFT_FAINT_INK, plot->left, y,
			 plot->left + view->columns, y + 1);
	for (guint i = 0; i < ruler.ticks->len; i++) {
		const struct weft_tick *tick = &g_array_index(ruler.ticks, struct weft_tick, i);
		double x =
			plot->left + MIN(floor(weft_view_x(view, tick->time)), view->columns - 1);
		double reach = weft_text_width(&style, tick->label) / 2 + 2;

		weft_drawing_add(drawing, WEFT_SHAPE_BOX, WEFT_FAINT_INK, x, y, x + 1,
				 y + 1 + TICK_LENGTH);
		weft_drawing_text(drawing, &style, CLAMP(x + 0.5, reach, drawing->width - reach),
				  y + 13, INFINITY, tick->label);
	}
	g_array_unref(ruler.ticks);
	if (!*ruler.origin)
		return;

	g_autofree char *caption = g_strconcat("time after ", ruler.origin, NULL);

	weft_drawing_text(drawing, &style, plot->left + view->columns / 2.0,
			  y + 13 + CAPTION_HEIGHT, INFINITY, caption);
}
