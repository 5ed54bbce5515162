#include "server/api/scene.h"

#include "timeline/figure/figure.h"
#include "timeline/layout/style.h"

#define THINNEST_LANE 1e-6

enum {
	TALLEST_LANE = 200,
	MOST_PIXELS = 20 << 20,
	MOST_WISHES = 20000,
	MOST_MOVES = 200, /* and pins: each takes a pass over all lanes */
	COLOURS = 1 << 24,
};

static void read_palette(const struct weft_session *session, struct weft_request *request,
			 struct weft_palette *palette)
{
	*palette = weft_palette_copy(session->palette, weft_request_flag(request, "dark"));

	g_autoptr(GArray) hidden =
		weft_request_list(request, "hide", palette->first_gap, MOST_WISHES);
	g_autoptr(GArray) colours =
		weft_request_list(request, "colour", MAX(COLOURS, palette->count), MOST_WISHES);
	g_autofree bool *sought = weft_regions_read(session, request);

	for (guint i = 0; i < colours->len; i += 2) {
		const uint32_t *pair = &g_array_index(colours, uint32_t, i);

		if (i + 1 == colours->len || pair[0] >= palette->first_gap)
			weft_request_refuse(request, "colour", "pairs of a state and its colour");
		else
			palette->states[pair[0]].colour = pair[1] % COLOURS;
	}
	if (sought)
		weft_palette_seek(palette, sought, session->archive->counts[WEFT_REGIONS]);
	for (guint i = 0; i < hidden->len; i++)
		weft_palette_hide(palette, g_array_index(hidden, uint32_t, i));
}

static struct weft_nodes nodes_of(const GArray *list)
{
	return (struct weft_nodes){(uint32_t *)list->data, list->len};
}

static void read_sheet(const struct weft_session *session, struct weft_request *request,
		       uint32_t height, struct weft_scene *scene)
{
	uint32_t nodes = session->tree->count;
	g_autoptr(GArray) toggled = weft_request_list(request, "fold", nodes, MOST_WISHES);
	g_autoptr(GArray) pinned = weft_request_list(request, "pin", nodes, MOST_MOVES);
	g_autoptr(GArray) moves = weft_request_list(request, "move", nodes, 2 * MOST_MOVES);
	struct weft_sheet_request wanted = {
		.wishes = {nodes_of(toggled), nodes_of(pinned), nodes_of(moves),
			   weft_request_text(request, "filter")},
		.flame = weft_request_flag(request, "flame"),
		.lane_height = weft_request_real(request, "lane", THINNEST_LANE, TALLEST_LANE, 0),
		.height = height,
		.scroll = (uint32_t)weft_request_integer(request, "scroll", 0, INT32_MAX, 0),
		.reveal = weft_request_flag(request, "reveal") && scene->focus
				  ? scene->focus->location
				  : WEFT_NONE};

	if (!request->error)
		weft_sheet_make(session->tree, &wanted, &scene->sheet, &request->error);
}

bool weft_scene_read(struct weft_session *session, struct weft_request *request,
		     struct weft_scene *scene)
{
	static const char *const arrow_words[] = {"few", "sample", "none", NULL};
	static const enum weft_arrow_choice arrow_choices[] = {
		WEFT_ARROWS_WHERE_FEW, WEFT_ARROWS_SAMPLED, WEFT_ARROWS_NONE};
	const struct weft_overview *overview = session->archive->overview;
	int64_t width = weft_request_integer(request, "width", 1, WEFT_FIGURE_MOST_PIXELS, 1200);
	int64_t height = weft_request_integer(request, "height", WEFT_TRAFFIC_HEIGHT + 1,
					      WEFT_FIGURE_MOST_PIXELS, 600);
	struct weft_plot *plot = &scene->plot;

	*plot = (struct weft_plot){
		.view = {session->archive, &scene->sheet.lanes,
			 weft_request_time(session, request, "from", overview->start),
			 weft_request_time(session, request, "to",
					   weft_figure_end(overview, overview->start)),
			 (uint32_t)width, &scene->sheet.rows},
		.palette = &scene->palette,
		.arrow_choice = arrow_choices[weft_request_choice(request, "arrows", arrow_words)],
		.without_marks = weft_request_flag(request, "nomarks")};
	plot->top = weft_plot_headroom(plot);
	if (plot->view.from >= plot->view.to)
		weft_request_refuse(request, "to", "later than 'from'");
	if (width * height > MOST_PIXELS)
		weft_request_refuse(request, "height", "less at this width");
	read_palette(session, request, &scene->palette);
	scene->focus = weft_focus_read(session, request);
	read_sheet(session, request, (uint32_t)height - plot->top, scene);
	return !request->error;
}

void weft_scene_clear(struct weft_scene *scene)
{
	weft_plot_clear(&scene->plot);
	weft_sheet_clear(&scene->sheet);
	weft_focus_release(scene->focus);
	g_free(scene->palette.states);
}
