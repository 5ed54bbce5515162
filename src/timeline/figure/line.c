#include "timeline/figure/line.h"

#include "timeline/layout/colour.h"
#include "timeline/layout/seams.h"
#include "timeline/layout/style.h"

static void add_box(const struct weft_plot *plot, const struct weft_line *line,
		    enum weft_shape_kind kind, const struct weft_cell *cell, double overlap)
{
	double height = line->band.bottom - line->band.top;
	double top = MAX(line->band.bottom - cell->high * height - overlap, line->seen.top);
	double bottom = MIN(line->band.bottom - cell->low * height, line->seen.bottom);

	if (top < bottom)
		weft_drawing_add(plot->drawing, kind, plot->palette->states[cell->state].colour,
				 (double)plot->left + cell->left, plot->top + top,
				 plot->left + MIN(cell->right + overlap, plot->view.columns),
				 plot->top + bottom);
}

static void draw_seams(const struct weft_plot *plot, const struct weft_line *line)
{
	for (guint i = 0; line->seams && i < line->seams->len; i++) {
		const struct weft_seam *seam = &g_array_index(line->seams, struct weft_seam, i);
		double x = (double)plot->left + floorf(seam->x);

		if (seam->tier == line->tier)
			weft_drawing_add(plot->drawing, WEFT_SHAPE_BOX,
					 weft_colour_mix(plot->palette->states[seam->state].colour,
							 weft_palette_paper(plot->palette), 0.4),
					 x, plot->top + line->seen.top, x + 1,
					 plot->top + line->seen.bottom);
	}
}

void weft_line_draw(struct weft_plot *plot, const struct weft_line *line, bool has_raster,
		    const struct weft_layers *layers)
{
	/* Edges that merely touch let the paper shine through when they are smoothed. So where
	 * there is no raster beneath, each box reaches under the ones that are drawn after it. */
	for (guint i = 0; line->cells && i < line->cells->len; i++)
		add_box(plot, line, WEFT_SHAPE_BOX,
			&g_array_index(line->cells, struct weft_cell, i), has_raster ? 0 : 1);
	if (line->unfinished.state != WEFT_NONE) {
		add_box(plot, line, WEFT_SHAPE_HATCH, &line->unfinished, 0);
		if (plot->sightings)
			plot->sightings[line->unfinished.state].hatched = true;
	}
	if (!line->stretches)
		return;

	g_autoptr(GArray) stretches =
		line->seams
			? weft_seams_divide(line->seams, line->tier, line->stretches, plot->palette)
			: g_array_ref(line->stretches);

	draw_seams(plot, line);
	if (line->seen.top == line->band.top && line->seen.bottom == line->band.bottom)
		weft_plot_draw_labels(plot, line->band, stretches,
				      line->disagree ? &(struct weft_cell){.state = WEFT_NONE}
						     : &line->unfinished,
				      layers);
}
