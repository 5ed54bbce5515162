/* Draws arrows and marks. */
#include "timeline/figure/plot.h"

#define HEAD_LENGTH 6.0
#define HEAD_WIDTH 2.2 /* on each side */
#define MARK_HEIGHT 8.0
#define MARK_SLOPE 0.55 /* width on each side, by height */

void weft_draw_arrow(struct weft_drawing *drawing, struct weft_point from, struct weft_point to,
		     bool has_head)
{
	double length = hypot(to.x - from.x, to.y - from.y);

	if (length == 0)
		return;

	/* Between thin rows, a head of full size would be all there is to see. */
	double scale = has_head ? CLAMP(length / (2 * HEAD_LENGTH), 0.5, 1) : 0;
	double dx = (to.x - from.x) / length * scale;
	double dy = (to.y - from.y) / length * scale;
	struct weft_point neck = {to.x - dx * HEAD_LENGTH, to.y - dy * HEAD_LENGTH};

	weft_drawing_add(drawing, WEFT_SHAPE_LINE, WEFT_INK, from.x, from.y, neck.x, neck.y);
	if (has_head)
		weft_drawing_triangle(
			drawing, WEFT_SHAPE_TRIANGLE, WEFT_INK, to,
			(struct weft_point){neck.x - dy * HEAD_WIDTH, neck.y + dx * HEAD_WIDTH},
			(struct weft_point){neck.x + dy * HEAD_WIDTH, neck.y - dx * HEAD_WIDTH});
}

static void draw_wedge(struct weft_drawing *drawing, double x, double y, double size,
		       uint32_t colour)
{
	weft_drawing_triangle(
		drawing, WEFT_SHAPE_TRIANGLE, colour, (struct weft_point){x - size * MARK_SLOPE, y},
		(struct weft_point){x + size * MARK_SLOPE, y}, (struct weft_point){x, y + size});
}

void weft_draw_mark(struct weft_drawing *drawing, struct weft_point top, uint32_t colour)
{
	draw_wedge(drawing, top.x, top.y, MARK_HEIGHT, WEFT_INK);
	draw_wedge(drawing, top.x, top.y + 0.8, 5.5, colour);
}

static bool lay_out_arrows(struct weft_plot *plot, GError **error)
{
	if (plot->arrow_choice == WEFT_ARROWS_SAMPLED)
		return weft_arrows_lay_out(&plot->view, &plot->arrows, error);
	if (!weft_plot_headroom(plot))
		return true;

	struct weft_density density;
	bool ok = weft_density_lay_out(&plot->view, &plot->arrows, &density, error);

	if (ok)
		weft_plot_draw_density(plot, &density);
	g_array_unref(density.bins);
	return ok;
}

static void draw_marks(struct weft_plot *plot, struct weft_drawing *symbols)
{
	const GArray *marks = plot->marks.shown;

	for (guint i = 0; i < marks->len; i++) {
		struct weft_mark mark = g_array_index(marks, struct weft_mark, i);
		const struct weft_row *row = &plot->view.rows->items[mark.row];
		uint32_t state = plot->palette->of_region[mark.region];
		struct weft_point top = {plot->left + mark.x,
					 plot->top + weft_row_band(row, 0).top - 2};

		weft_draw_mark(symbols, top, plot->palette->states[state].colour);
		if (plot->sightings)
			plot->sightings[state].marked = true;
	}
}

bool weft_plot_draw_symbols(struct weft_plot *plot, struct weft_drawing *symbols, GError **error)
{
	if (!lay_out_arrows(plot, error) ||
	    (!plot->without_marks &&
	     !weft_marks_lay_out(&plot->view, plot->palette, &plot->marks, error)))
		return false;
	for (guint i = 0; plot->arrows.shown && i < plot->arrows.shown->len; i++) {
		struct weft_arrow arrow = g_array_index(plot->arrows.shown, struct weft_arrow, i);
		struct weft_point from = {plot->left + arrow.x0, plot->top + arrow.y0};
		struct weft_point to = {plot->left + arrow.x1, plot->top + arrow.y1};

		weft_draw_arrow(symbols, from, to, arrow.arrives);
	}
	if (plot->marks.shown)
		draw_marks(plot, symbols);
	return true;
}

void weft_draw_halos(struct weft_drawing *drawing, const struct weft_drawing *symbols)
{
	for (guint i = 0; i < symbols->shapes->len; i++) {
		const struct weft_shape *shape =
			&g_array_index(symbols->shapes, struct weft_shape, i);
		const struct weft_point *points = shape->points;

		if (shape->colour == WEFT_INK)
			weft_drawing_triangle(drawing, WEFT_SHAPE_HALO, WEFT_PAPER, points[0],
					      points[1], points[weft_symbol_corners(shape) - 1]);
	}
}
