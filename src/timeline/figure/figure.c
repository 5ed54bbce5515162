#include "timeline/figure/figure.h"

#include "analysis/misuse.h"
#include "analysis/units.h"
#include "archive/cursor.h"
#include "timeline/figure/plot.h"

#define LEGEND_SHARE 0.6 /* at most, of a given height less title and ruler */

enum {
	TITLE_HEIGHT = 38,
	RIGHT_MARGIN = 24,
	BOTTOM_MARGIN = 6,
	TALLEST_ROW = 48,
	ROOMY_PLOT = 384, /* rows shrink to fit this, down to a height that still holds a label, */
	ROOMY_ROW = 16,
	TALLEST_PLOT = 768, /* and then to fit this */
	MOST_ROWS = 2048,
	NARROWEST_LABELS = 70,
	WIDEST_LABELS = 300,
	WARNING_COLOUR = 0xb3261e,
};

int64_t weft_figure_end(const struct weft_overview *overview, int64_t from)
{
	/* The call in which a job hung may be the very last thing recorded. It needs room. */
	return overview->end + (overview->complete ? 0 : (overview->end - from) / 8 + 1) +
	       (overview->start == overview->end);
}

static bool choose_window(struct weft_view *view, const struct weft_selection *selection,
			  GError **error)
{
	const struct weft_overview *overview = view->archive->overview;

	view->from = selection->from == WEFT_EARLIEST ? overview->start : selection->from;
	view->to = selection->to == WEFT_LATEST ? overview->end : selection->to;
	if (view->from < -WEFT_FURTHEST_DRAWN || view->to > WEFT_FURTHEST_DRAWN)
		return weft_fail_usage(error, "the window is too long to draw");

	if (selection->to == WEFT_LATEST)
		view->to = weft_figure_end(overview, view->from);
	if (view->from >= view->to)
		return weft_fail_usage(error, "the window is empty: it begins at %s and ends at %s",
				       weft_time_label(view->from).text,
				       weft_time_label(view->to).text);
	return true;
}

/* `height` is the plot's, or 0 to choose one in which all rows have the same whole pixels. */
static struct weft_rows fit_rows(const struct weft_plot *plot, uint32_t height)
{
	uint32_t most_rows = height ? MIN(height, MOST_ROWS) : TALLEST_PLOT;

	uint32_t merged = (plot->view.lanes->count + most_rows - 1) / most_rows;
	uint32_t rows = (plot->view.lanes->count + merged - 1) / merged;
	uint32_t roomy = CLAMP(ROOMY_PLOT / rows, ROOMY_ROW, TALLEST_ROW);

	return weft_rows_spread(plot->view.lanes, merged,
				height ? height : rows * MIN(roomy, TALLEST_PLOT / rows));
}

/* "4 ranks" where each row is a rank, else "12 rows". */
static char *describe_view(const struct weft_view *view)
{
	const struct weft_lanes *lanes = view->lanes;
	const struct weft_location *last = NULL;
	GString *text = g_string_new(NULL);
	uint32_t count = 0, ranks = 0;

	for (uint32_t i = 0; i < lanes->count; i++) {
		const struct weft_location *next =
			&view->archive->locations[lanes->items[i].location];

		if (!weft_view_shows_states(view, i))
			continue;
		count++;
		ranks += next->rank != WEFT_NONE &&
			 (!last || last->rank != next->rank || last->job != next->job);
		last = next;
	}
	g_string_printf(text, "%s %s%s", weft_count_label(count).text,
			ranks == count ? "rank" : "row", count == 1 ? "" : "s");
	if (view->rows->merged > 1)
		g_string_append_printf(text, ", merged by %u", view->rows->merged);
	return g_string_free(text, FALSE);
}

static void draw_title(const struct weft_plot *plot, const char *title)
{
	const struct weft_text_style heading = {.size = 13, .colour = WEFT_INK, .bold = true};
	const struct weft_text_style facts = {
		.size = WEFT_TEXT_SIZE, .colour = WEFT_FAINT_INK, .anchor = WEFT_ANCHOR_END};
	const struct weft_text_style warning = {
		.size = WEFT_TEXT_SIZE, .colour = WARNING_COLOUR, .anchor = WEFT_ANCHOR_END};
	const struct weft_overview *overview = plot->view.archive->overview;
	g_autofree char *description = describe_view(&plot->view);
	double right = plot->left + plot->view.columns;
	double y = TITLE_HEIGHT / 2.0;

	if (!overview->complete || overview->dropped) {
		const char *text = "incomplete trace";

		weft_drawing_text(plot->drawing, &warning, right, y, INFINITY, text);
		right -= weft_text_width(&warning, text) + WEFT_MARGIN;
	}
	weft_drawing_text(plot->drawing, &facts, right, y, right - WEFT_MARGIN, description);
	right -= weft_text_width(&facts, description) + WEFT_MARGIN;
	if (right > 4 * WEFT_MARGIN)
		weft_drawing_text(plot->drawing, &heading, WEFT_MARGIN, y, right - WEFT_MARGIN,
				  title);
}

/* Starts a new page, with all but the legend. */
static bool draw_plot(struct weft_plot *plot, const char *title, uint32_t page_height,
		      GError **error)
{
	weft_plot_clear(plot);
	plot->drawing = weft_drawing_new(plot->page_width, page_height);
	plot->sightings = g_new0(struct weft_sighting, plot->palette->count);
	draw_title(plot, title);
	weft_plot_draw_row_labels(plot);
	weft_plot_draw_ruler(plot);
	return weft_plot_draw(plot, error);
}

static bool draw_to_any_height(struct weft_plot *plot, const char *title, GError **error)
{
	if (!draw_plot(plot, title, 0, error))
		return false;

	double top = plot->top + plot->view.rows->height + weft_ruler_height(&plot->view);

	plot->drawing->height =
		(uint32_t)weft_plot_draw_legend(plot, top, INFINITY) + BOTTOM_MARGIN;
	return true;
}

/* The rows get what the legend leaves, yet only they tell what it needs. So where the guess falls
 * short, they are drawn again. */
static bool draw_to_given_height(struct weft_plot *plot, struct weft_rows *rows,
				 const struct weft_figure_request *request, GError **error)
{
	uint32_t bottom = request->height - BOTTOM_MARGIN;
	uint32_t room = bottom - plot->top - weft_ruler_height(&plot->view);
	uint32_t legend = 0;
	uint32_t needed = (uint32_t)weft_legend_guess_height(plot, room * LEGEND_SHARE);

	for (int tries = 0; tries < 2 && needed > legend; tries++) {
		legend = needed;
		weft_rows_clear(rows);
		*rows = fit_rows(plot, room - legend);
		if (!draw_plot(plot, request->title, request->height, error))
			return false;
		needed = (uint32_t)weft_legend_height(plot, room * LEGEND_SHARE);
	}
	weft_plot_draw_legend(plot, bottom - legend, legend);
	return true;
}

static bool draw(struct weft_plot *plot, const struct weft_figure_request *request, GError **error)
{
	if (!choose_window(&plot->view, &request->selection, error))
		return false;
	if (!plot->view.lanes->count)
		return weft_fail(error, "there is nothing to draw: the trace has no locations");

	double labels = MIN(weft_lanes_label_width(plot->view.lanes), request->width / 4.0);
	struct weft_rows rows = fit_rows(plot, 0);

	plot->top = TITLE_HEIGHT;
	plot->left = WEFT_MARGIN + (uint32_t)ceil(labels);
	plot->view.columns = request->width - plot->left - RIGHT_MARGIN;
	plot->view.rows = &rows;

	bool drawn = request->height ? draw_to_given_height(plot, &rows, request, error)
				     : draw_to_any_height(plot, request->title, error);

	weft_rows_clear(&rows);
	plot->view.rows = NULL;
	return drawn;
}

struct weft_drawing *weft_figure_draw(const struct weft_archive *archive,
				      const struct weft_figure_request *request, GError **error)
{
	struct weft_lanes *lanes = weft_lanes_new(archive, request->selection.ranks);
	struct weft_palette *palette = weft_palette_new(archive);
	struct weft_plot plot = {.view = {.archive = archive, .lanes = lanes},
				 .palette = palette,
				 .page_width = request->width,
				 .scalable = request->scalable};
	struct weft_drawing *drawing =
		draw(&plot, request, error) ? g_steal_pointer(&plot.drawing) : NULL;

	weft_plot_clear(&plot);
	weft_palette_free(palette);
	weft_lanes_free(lanes);
	return drawing;
}

struct weft_drawing *weft_figure_frame(struct weft_plot plot, const char *title, GError **error)
{
	double labels =
		CLAMP(weft_lanes_label_width(plot.view.lanes), NARROWEST_LABELS, WIDEST_LABELS);

	plot.top = TITLE_HEIGHT + weft_plot_headroom(&plot);
	plot.left = WEFT_MARGIN + (uint32_t)ceil(labels);
	plot.page_width =
		MAX(plot.left + plot.view.columns + RIGHT_MARGIN, WEFT_FIGURE_LEAST_WIDTH);

	struct weft_drawing *drawing =
		draw_to_any_height(&plot, title, error) ? g_steal_pointer(&plot.drawing) : NULL;

	weft_plot_clear(&plot);
	return drawing;
}
