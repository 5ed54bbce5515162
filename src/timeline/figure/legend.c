/* Draws the legend: the states, costliest first, and below them notes on the symbols. */
#include "timeline/figure/plot.h"

#include "analysis/census.h"
#include "analysis/units.h"

#include <float.h>

#define VISIBLE_SHARE 0.001
#define PLAIN_SHARE 0.01 /* naming such a state matters more than the figures of the others */

enum {
	LINE_HEIGHT = 18,
	ICON_WIDTH = 17, /* with the gap after it */
	ENTRY_GAP = 10,
	WIDEST_NAME = 220,
	WIDEST_NOTE = 290,
	MOST_STATE_LINES = 6,
};

enum icon {
	ICON_NONE,
	ICON_STATE,
	ICON_HATCH,
	ICON_MARK,
	ICON_ARROW,
};

struct entry {
	enum icon icon;
	uint32_t colour;
	const char *name;
	struct weft_label detail; /* fainter, after the name */
	double share;
	bool visible;
};

/* Where the next entry goes. */
struct flow {
	struct weft_drawing *drawing; /* NULL to measure only */
	double left, right;
	double x, top;
	int line;
};

static const struct weft_text_style name_style = {.size = WEFT_TEXT_SIZE, .colour = WEFT_INK};

static double line_width(const struct weft_plot *plot)
{
	return plot->page_width - 2.0 * WEFT_MARGIN;
}

static int note_lines(const struct weft_plot *plot)
{
	const struct weft_overview *overview = plot->view.archive->overview;
	int notes = (overview->messages > 0) + (overview->events > 0) + !overview->complete;

	return (int)ceil(notes / floor(line_width(plot) / WIDEST_NOTE));
}

static int most_state_lines(const struct weft_plot *plot, double limit)
{
	double lines = floor(limit / LINE_HEIGHT) - note_lines(plot);

	return (int)CLAMP(lines, 1, MOST_STATE_LINES);
}

static void draw_icon(struct weft_drawing *drawing, const struct entry *entry, double x, double y)
{
	if (entry->icon == ICON_ARROW) {
		weft_draw_arrow(drawing, (struct weft_point){x, y}, (struct weft_point){x + 13, y},
				true);
	} else if (entry->icon == ICON_MARK) {
		weft_draw_mark(drawing, (struct weft_point){x + 6, y - 4}, entry->colour);
	} else if (entry->icon == ICON_HATCH) {
		weft_drawing_add(drawing, WEFT_SHAPE_HATCH, entry->colour, x, y - 6, x + 12, y + 6);
	} else if (entry->icon == ICON_STATE) {
		int border = entry->colour == WEFT_PAPER;

		if (border)
			weft_drawing_add(drawing, WEFT_SHAPE_BOX, 0xbbbbbb, x, y - 6, x + 12,
					 y + 6);
		weft_drawing_add(drawing, WEFT_SHAPE_BOX, entry->colour, x + border, y - 6 + border,
				 x + 12 - border, y + 6 - border);
	}
}

static void place(struct flow *flow, const struct entry *entry, double widest)
{
	double icon = entry->icon == ICON_NONE ? 0 : ICON_WIDTH;
	double name = MIN(weft_text_width(&name_style, entry->name), widest);
	double detail =
		*entry->detail.text ? 4 + weft_text_width(&name_style, entry->detail.text) : 0;
	double width = icon + name + detail;
	bool wraps = flow->x > flow->left && flow->x + width > flow->right;
	double x = wraps ? flow->left : flow->x;

	flow->x = ceil(x + width + ENTRY_GAP);
	flow->line += wraps;
	if (!flow->drawing)
		return;

	double y = flow->top + (flow->line + 0.5) * LINE_HEIGHT;

	draw_icon(flow->drawing, entry, x, y);
	weft_drawing_text(flow->drawing, &name_style, x + icon, y, name, entry->name)->aside =
		detail ? g_strconcat(" ", entry->detail.text, NULL) : NULL;
}

static struct flow measuring(struct flow flow)
{
	flow.drawing = NULL;
	return flow;
}

static bool fits(struct flow flow, const struct entry *entry, int lines)
{
	flow = measuring(flow);
	place(&flow, entry, INFINITY);
	return flow.line < lines;
}

static int by_importance(const void *first, const void *second)
{
	const struct entry *a = first;
	const struct entry *b = second;

	if (a->visible != b->visible)
		return b->visible - a->visible;
	return (a->share < b->share) - (a->share > b->share);
}

/* The lives of the lanes in sight, cut to the window. Lanes without a track count only if there are
 * no others. Shares are of each location `once`, as in a profile. */
static double whole_area(const struct weft_view *view, bool once)
{
	double tracked = 0;
	double all = 0;

	for (uint32_t i = 0; i < view->lanes->count; i++) {
		const struct weft_lane *lane = &view->lanes->items[i];
		const struct weft_location *location = &view->archive->locations[lane->location];
		double life = weft_view_clamped_x(view, location->end) -
			      weft_view_clamped_x(view, location->start);

		if (!weft_view_shows_states(view, i) ||
		    (once && i > 0 && lane[-1].location == lane->location))
			continue;
		all += life;
		tracked += lane->track == WEFT_NONE ? 0 : life;
	}
	return tracked > 0 ? tracked : all;
}

static GArray *list_entries(const struct weft_plot *plot)
{
	const struct weft_palette *palette = plot->palette;
	GArray *entries = g_array_new(FALSE, FALSE, sizeof(struct entry));
	double whole = whole_area(&plot->view, true);
	double most_outside =
		whole_area(&plot->view, false); /* lanes without a track would add to it */
	/* What is outside on one track of a location may be inside on another. */
	bool outside_has_share = most_outside == whole;

	for (uint32_t i = 0; i < palette->absent; i++)
		most_outside -= i == palette->outside ? 0 : plot->sightings[i].area;
	for (uint32_t i = 0; i < palette->absent; i++) {
		const struct weft_sighting *seen = &plot->sightings[i];
		double area = i == palette->outside ? MIN(seen->area, most_outside) : seen->area;
		struct entry entry = {.icon = seen->marked ? ICON_MARK : ICON_HATCH,
				      .colour = palette->states[i].colour,
				      .name = palette->states[i].name};

		if (i == palette->outside && !outside_has_share) {
			entry.visible = area >= VISIBLE_SHARE * whole && area > 0;
		} else if (area > 0 && whole > 0) {
			entry.share = area < whole * (1 - FLT_EPSILON) ? area / whole : 1;
			entry.detail = weft_share_label(entry.share, 1);
		}
		if (entry.visible || entry.share > 0 || seen->barred)
			entry.icon = ICON_STATE;
		entry.visible |= entry.share >= VISIBLE_SHARE || seen->barred || seen->marked ||
				 seen->hatched;
		if ((entry.visible || entry.share > 0) && !palette->states[i].hidden)
			g_array_append_val(entries, entry);
	}
	g_array_sort(entries, by_importance);
	return entries;
}

static struct entry sum_up(const GArray *entries, guint first, struct weft_label *name)
{
	struct entry rest = {.name = name->text};

	g_snprintf(name->text, sizeof name->text, "%u more", entries->len - first);
	for (guint i = first; i < entries->len; i++) {
		rest.share += g_array_index(entries, struct entry, i).share;
		rest.visible |= g_array_index(entries, struct entry, i).visible;
	}
	if (rest.share > 0)
		rest.detail = weft_share_label(rest.share, 1);
	return rest;
}

/* Places the visible states that fit, then the sum of the others. Returns the share of the largest
 * of those. */
static double place_states(struct flow *flow, const GArray *entries, int lines, bool with_shares)
{
	double widest = MIN(WIDEST_NAME, (flow->right - flow->left) / 3);
	struct weft_label name;
	guint shown = 0;

	for (; shown < entries->len; shown++) {
		struct entry entry = g_array_index(entries, struct entry, shown);
		struct entry rest = sum_up(entries, shown + 1, &name);
		struct flow trial = measuring(*flow);

		if (!with_shares)
			*entry.detail.text = '\0';
		place(&trial, &entry, widest);
		if (!entry.visible || trial.line >= lines ||
		    (rest.visible && !fits(trial, &rest, lines)))
			break;
		place(flow, &entry, widest);
	}
	if (shown == entries->len)
		return 0;

	struct entry rest = sum_up(entries, shown, &name);

	/* What nobody can see in the picture is not worth another line. */
	if (rest.visible || fits(*flow, &rest, flow->line + 1))
		place(flow, &rest, INFINITY);
	return g_array_index(entries, struct entry, shown).share;
}

static struct flow flow_states(const struct weft_plot *plot, struct weft_drawing *drawing,
			       double top, double limit)
{
	g_autoptr(GArray) entries = list_entries(plot);
	int lines = most_state_lines(plot, limit);
	struct flow flow = {.drawing = drawing,
			    .left = WEFT_MARGIN,
			    .right = WEFT_MARGIN + line_width(plot),
			    .x = WEFT_MARGIN,
			    .top = top};
	struct flow trial = measuring(flow);
	bool with_shares = place_states(&trial, entries, lines, true) < PLAIN_SHARE;

	place_states(&flow, entries, lines, with_shares);
	/* Measured with shares, which are given up only for want of room. */
	return drawing ? flow : trial;
}

double weft_legend_height(const struct weft_plot *plot, double limit)
{
	return (flow_states(plot, NULL, 0, limit).line + 1 + note_lines(plot)) * LINE_HEIGHT;
}

/* Supposes that the window is like the whole run. */
double weft_legend_guess_height(const struct weft_plot *plot, double limit)
{
	const struct weft_palette *palette = plot->palette;
	g_autofree struct weft_sighting *sightings = g_new0(struct weft_sighting, palette->count);
	double whole = whole_area(&plot->view, true);
	double area_per_ns = whole / fmax(weft_census_take(plot->view.archive).track_ns, 1);
	struct weft_plot supposed = *plot;

	for (uint32_t i = 0; i < palette->first_gap; i++)
		sightings[i].area = (double)palette->states[i].run_ns * area_per_ns;
	sightings[palette->outside].area = whole; /* it is cut to what the others leave */
	supposed.sightings = sightings;
	return weft_legend_height(&supposed, limit);
}

static int64_t two_digits(int64_t count)
{
	int64_t grain = 1;

	while (count / grain >= 100)
		grain *= 10;
	return (count + grain / 2) / grain * grain;
}

static void draw_count(struct flow *flow, enum icon icon, const struct weft_overlay *overlay,
		       const char *noun)
{
	int64_t total = overlay->estimated ? two_digits(overlay->total) : overlay->total;
	g_autofree char *text = NULL;

	if (!overlay->shown || (!total && !overlay->estimated))
		return;
	if (!total)
		text = g_strdup_printf("%ss too rare to be sampled", noun);
	else if (total == overlay->shown->len && !overlay->estimated)
		text = g_strdup_printf("%s %s%s", weft_count_label(total).text, noun,
				       total == 1 ? "" : "s");
	else
		text = g_strdup_printf(
			"%s of %s%s %ss shown", weft_count_label(overlay->shown->len).text,
			overlay->estimated ? "about " : "", weft_count_label(total).text, noun);
	place(flow, &(struct entry){.icon = icon, .colour = WEFT_PAPER, .name = text},
	      WIDEST_NOTE - ICON_WIDTH);
}

static bool has_hatching(const struct weft_plot *plot)
{
	for (uint32_t i = 0; i < plot->palette->count; i++)
		if (plot->sightings[i].hatched)
			return true;
	return false;
}

double weft_plot_draw_legend(const struct weft_plot *plot, double top, double limit)
{
	struct flow flow = flow_states(plot, plot->drawing, top, limit);
	const struct entry unfinished = {.icon = ICON_HATCH,
					 .colour = WEFT_FAINT_INK,
					 .name = "unfinished when the record ends"};
	const struct weft_state *absent = &plot->palette->states[plot->palette->absent];
	const struct entry blank = {
		.icon = ICON_STATE, .colour = absent->colour, .name = absent->name};

	if (note_lines(plot))
		flow.x = flow.right; /* the notes start a line */
	if (has_hatching(plot))
		place(&flow, &unfinished, INFINITY);
	draw_count(&flow, ICON_ARROW, &plot->arrows, "message");
	draw_count(&flow, ICON_MARK, &plot->marks, "mark");
	/* Blank time nearly explains itself, so it gets only room that is left. */
	if (plot->sightings[plot->palette->absent].area >= plot->view.lanes->count &&
	    fits(flow, &blank, flow.line + 1))
		place(&flow, &blank, INFINITY);
	return top + (flow.line + 1) * LINE_HEIGHT;
}
