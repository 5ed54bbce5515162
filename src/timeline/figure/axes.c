/* Draws the row labels and the ruler. */
#include "timeline/figure/plot.h"

#include "timeline/layout/ruler.h"
#include "timeline/sheet/gutter.h"

enum {
	LABEL_GAP = 8,
	LEAST_LABEL_SIZE = 8,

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

static void draw_row_label(const struct weft_plot *plot, const struct weft_row *row, uint32_t step,
			   const char *label)
{
	const struct weft_rows *rows = plot->view.rows;
	struct weft_band band = weft_band_in_sight(plot, row, weft_row_band(row, 0));
	double room = step > 1 ? step * rows->usual_height / rows->merged : row->height;
	double x = plot->left - LABEL_GAP, y = plot->top + (band.top + band.bottom) / 2;
	struct weft_text_style style = row_style;

	style.size = CLAMP(floor(room) - 2, LEAST_LABEL_SIZE, WEFT_TEXT_SIZE);
	if (band.top >= band.bottom)
		return;
	weft_drawing_text(plot->drawing, &style, x, y, x - WEFT_MARGIN, label);
	if (step > 1)
		weft_drawing_add(plot->drawing, WEFT_SHAPE_BOX, WEFT_FAINT_INK,
				 plot->left - TICK_LENGTH, floor(y), plot->left, floor(y) + 1);
}

void weft_plot_draw_row_labels(const struct weft_plot *plot)
{
	const struct weft_view *view = &plot->view;
	uint32_t step = weft_label_step(view->rows->usual_height / view->rows->merged);
	double x = plot->left - LABEL_GAP;

	if (weft_plot_headroom(plot))
		weft_drawing_text(plot->drawing, &row_style, x,
				  plot->top - WEFT_TRAFFIC_HEIGHT / 2.0, x - WEFT_MARGIN,
				  "messages");
	for (uint32_t lane = 0; lane < view->lanes->count; lane++) {
		const struct weft_row *row = &view->rows->items[view->rows->of_lane[lane]];
		bool roomy = weft_label_step(row->height) == 1;

		if (roomy ? lane == row->first : lane % step == 0)
			draw_row_label(plot, row, roomy ? 1 : step,
				       roomy ? row->label : view->lanes->items[lane].label);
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
	double y = plot->top + view->rows->height + 2;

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
