/* Writes the names of states into their bars, where no arrow or mark is in the way. */
#include "timeline/figure/plot.h"

#include "timeline/layout/colour.h"

enum {
	MOST_LABELS = 2000,
	LEAST_SIZE = 8,
	WIDEST_LABEL = 300,  /* pixels */
	SHORTEST_LABEL = 90, /* below this, a name is given whole or not at all */
	PADDING = 3,
};

/* The line of text through the middle of a row. */
struct line {
	const struct weft_plot *plot;
	struct weft_drawing *labels;
	double y, size;
	bool roomy;    /* the text keeps to the middle half of the row */
	bool *crossed; /* by column */
};

static void note_crossing(struct line *line, struct weft_point from, struct weft_point to)
{
	double reach = line->size / 2 + 1;
	double top = MAX(MIN(from.y, to.y), line->y - reach);
	double bottom = MIN(MAX(from.y, to.y), line->y + reach);
	double first = from.x;
	double second = to.x;

	if (top > bottom)
		return;
	if (from.y != to.y) {
		double slope = (to.x - from.x) / (to.y - from.y);

		first = from.x + (top - from.y) * slope;
		second = from.x + (bottom - from.y) * slope;
	}

	double left = MAX(MIN(first, second) - line->plot->left, 0);
	double right = MIN(MAX(first, second) - line->plot->left, line->plot->view.columns - 1);

	for (uint32_t column = (uint32_t)left; column <= right; column++)
		line->crossed[column] = true;
}

static void note_crossings(struct line *line, const struct weft_drawing *symbols)
{
	for (guint i = 0; i < symbols->shapes->len; i++) {
		const struct weft_shape *shape =
			&g_array_index(symbols->shapes, struct weft_shape, i);
		int corners = weft_symbol_corners(shape);

		for (int corner = 0; corner < corners; corner++)
			note_crossing(line, shape->points[corner],
				      shape->points[(corner + 1) % corners]);
	}
}

/* The centre nearest to the bar's own that has `reach` clear on each side, or NAN. */
static double find_clearing(const struct line *line, const struct weft_cell *bar, double reach)
{
	double middle = ((double)bar->left + bar->right) / 2;
	double best = NAN;
	double left = bar->left;

	for (uint32_t column = (uint32_t)bar->left; left < bar->right; column++) {
		if (column < (double)bar->right && !line->crossed[column])
			continue;

		double right = MIN((double)column, bar->right);
		double centre = CLAMP(middle, left + reach, right - reach);

		if (right - left >= 2 * reach &&
		    (isnan(best) || fabs(centre - middle) < fabs(best - middle)))
			best = centre;
		left = column + 1;
	}
	return best;
}

/* A plate keeps the text clear of hatching, and of slivers where they still show above and below.
 * The name over hatching tells where a job hung, so it is worth covering an arrow. */
static void draw_label(const struct line *line, const struct weft_cell *bar, bool hatched)
{
	const struct weft_state *state = &line->plot->palette->states[bar->state];
	uint32_t ground = hatched ? WEFT_PAPER : state->colour;
	struct weft_text_style style = {.size = line->size,
					.colour =
						weft_colour_is_dark(ground) ? WEFT_PAPER : WEFT_INK,
					.anchor = WEFT_ANCHOR_MIDDLE};
	double room = MIN(floorf(bar->right - bar->left) - 2 * PADDING, WIDEST_LABEL);

	if (room < style.size || line->labels->shapes->len >= MOST_LABELS)
		return;

	double width = weft_text_width(&style, state->name);
	double reach = MIN(width, room) / 2 + PADDING;

	if (width > room && room < SHORTEST_LABEL)
		return;

	double x = find_clearing(line, bar, reach);

	if (isnan(x) && !hatched)
		return;
	x = line->plot->left + (isnan(x) ? (bar->left + bar->right) / 2 : x);
	if (hatched || line->roomy)
		weft_drawing_add(line->labels, WEFT_SHAPE_BOX, ground, x - reach,
				 line->y - style.size / 2 - 1, x + reach,
				 line->y + style.size / 2 + 1);
	weft_drawing_text(line->labels, &style, x, line->y, room, state->name);
}

void weft_plot_draw_labels(const struct weft_plot *plot, struct weft_band band,
			   const GArray *stretches, const struct weft_cell *unfinished,
			   const struct weft_layers *layers)
{

	struct line line = {.plot = plot,
			    .labels = layers->labels,
			    .y = plot->top + (band.top + band.bottom) / 2,
			    .size = MIN(WEFT_TEXT_SIZE, floor(band.bottom - band.top) - 2)};

	if (line.size < LEAST_SIZE)
		return;
	line.roomy = line.size + 2 <= (band.bottom - band.top) / 2;
	line.crossed = g_new0(bool, plot->view.columns);
	note_crossings(&line, layers->symbols);
	if (unfinished->state != WEFT_NONE)
		draw_label(&line, unfinished, true);
	for (guint i = 0; i < stretches->len; i++) {
		const struct weft_cell *bar = &g_array_index(stretches, struct weft_cell, i);

		if (bar->state < plot->palette->outside &&
		    !plot->palette->states[bar->state].hidden)
			draw_label(&line, bar, false);
	}
	g_free(line.crossed);
}
