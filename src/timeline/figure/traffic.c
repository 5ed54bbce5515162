/* Draws the band above the plot that says how dense the messages are. */
#include "timeline/figure/plot.h"

#include "analysis/units.h"
#include "timeline/layout/colour.h"
#include "timeline/layout/style.h"

enum {
	GAP = 3,
	CROWDED_COLOUR = 0x5f7f9f
};

/* The peak of a sample is mostly chance, so it gets no figure. */
static char *describe(const struct weft_view *view, const struct weft_density *density, double peak)
{
	double ns = (double)(view->to - view->from) * density->width / view->columns;

	if (density->sampling > 1)
		return g_strdup_printf("%sa sample of 1 in %s",
				       peak > 0 ? "from " : "too few to show in ",
				       weft_count_label(density->sampling).text);
	return peak > 0 ? g_strdup_printf("peak: %s sent in %s",
					  weft_count_label((int64_t)peak).text,
					  weft_duration_caption((int64_t)ceil(ns)).text)
			: NULL;
}

void weft_plot_draw_density(const struct weft_plot *plot, const struct weft_density *density)
{
	uint32_t sparse = weft_colour_mix(CROWDED_COLOUR, weft_palette_paper(plot->palette), 0.45);
	const struct weft_density_bin *bins = (const void *)density->bins->data;
	double bottom = plot->top - GAP, peak = 0;

	for (guint i = 0; i < density->bins->len; i++)
		peak = MAX(peak, bins[i].messages);
	for (guint i = 0; i < density->bins->len; i++)
		if (bins[i].messages > 0)
			weft_drawing_add(
				plot->drawing, WEFT_SHAPE_BOX,
				bins[i].crowded ? CROWDED_COLOUR : sparse,
				plot->left + i * density->width,
				bottom - ceil(bins[i].messages / peak *
					      (WEFT_TRAFFIC_HEIGHT - WEFT_NOTE_HEIGHT - GAP)),
				plot->left + MIN((i + 1) * density->width, plot->view.columns),
				bottom);

	g_autofree char *note = describe(&plot->view, density, peak);

	if (note)
		weft_plot_draw_note(plot, plot->drawing, plot->top - WEFT_TRAFFIC_HEIGHT, note);
}
