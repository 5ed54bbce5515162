#include "timeline/figure/plot.h"

#include "timeline/layout/colour.h"
#include "timeline/layout/style.h"

enum {
	NOTE_SIZE = 10,
	NOTE_PADDING = 3
};

bool weft_plot_draw(struct weft_plot *plot, GError **error)
{
	struct weft_layers layers = {weft_drawing_new(0, 0), weft_drawing_new(0, 0)};
	bool ok = weft_plot_draw_states(plot, &layers, error);

	weft_draw_halos(plot->drawing, layers.symbols);
	weft_drawing_absorb(plot->drawing, layers.symbols);
	weft_drawing_absorb(plot->drawing, layers.labels);
	return ok;
}

void weft_plot_clear(struct weft_plot *plot)
{
	g_clear_pointer(&plot->drawing, weft_drawing_free);
	g_clear_pointer(&plot->sightings, g_free);
	g_clear_pointer(&plot->arrows.shown, g_array_unref);
	g_clear_pointer(&plot->marks.shown, g_array_unref);
}

void weft_plot_draw_note(const struct weft_plot *plot, struct weft_drawing *drawing, double y,
			 const char *text)
{
	uint32_t paper = weft_palette_paper(plot->palette);
	struct weft_text_style style = {.size = NOTE_SIZE,
					.colour = weft_colour_is_dark(paper) ? 0xb4b8c2
									     : WEFT_FAINT_INK};

	weft_drawing_text(drawing, &style, plot->left + NOTE_PADDING, y + WEFT_NOTE_HEIGHT / 2.0,
			  plot->view.columns - 2 * NOTE_PADDING, text);
}
