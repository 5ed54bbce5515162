/* Draws the legend: the states, costliest first, and below them notes on the symbols. */
#include "timeline/figure/plot.h"

#include "analysis/units.h"

#define VISIBLE_AREA 0.25 /* of one column of one lane */

enum {
	LINE_HEIGHT = 18,
	ICON_WIDTH = 17, /* with the gap after it */
	ENTRY_GAP = 10,
	WIDEST_NAME = 220,
	WIDEST_NOTE = 290,
	TYPICAL_ENTRY = 150,
	OVERFLOW_WIDTH = 112,
	MOST_STATE_LINES = 3,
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
	double area;
	double weight; /* the area, or more if the state also shows as a symbol */
};

/* Where the next entry goes. */
struct flow {
	struct weft_drawing *drawing;
	double left, right;
	double x, top;
	int line;
};

static const struct weft_text_style name_style = {.size = WEFT_TEXT_SIZE, .colour = WEFT_INK};

static double line_width(const struct weft_plot *plot)
{
	return plot->drawing->width - 2.0 * WEFT_MARGIN;
}

static int note_lines(const struct weft_plot *plot)
{
	const struct weft_overview *overview = plot->view.archive->overview;
	int notes = (overview->messages > 0) + (overview->events > 0) + !overview->complete;

	return (int)ceil(notes / floor(line_width(plot) / WIDEST_NOTE));
}

double weft_legend_height(const struct weft_plot *plot, double limit)
{
	int notes = note_lines(plot);
	double wanted = ceil(plot->palette->count * (double)TYPICAL_ENTRY / line_width(plot));
	double lines = MIN(MIN(wanted, MOST_STATE_LINES), floor(limit / LINE_HEIGHT) - notes);

	return (MAX(lines, 1) + notes) * LINE_HEIGHT;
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

/* Fails where the entry would pass `last_line`, or leave less than `reserve` of that line. */
static bool place(struct flow *flow, const struct entry *entry, double widest, int last_line,
		  double reserve)
{
	double icon = entry->icon == ICON_NONE ? 0 : ICON_WIDTH;
	double name = MIN(weft_text_width(&name_style, entry->name), widest);
	double detail =
		*entry->detail.text ? 4 + weft_text_width(&name_style, entry->detail.text) : 0;
	double width = icon + name + detail;
	bool wraps = flow->x > flow->left && flow->x + width > flow->right;
	double x = wraps ? flow->left : flow->x;
	int line = flow->line + wraps;
	double y = flow->top + (line + 0.5) * LINE_HEIGHT;

	if (line > last_line || (line == last_line && reserve && x + width + reserve > flow->right))
		return false;
	draw_icon(flow->drawing, entry, x, y);
	weft_drawing_text(flow->drawing, &name_style, x + icon, y, name, entry->name)->aside =
		detail ? g_strconcat(" ", entry->detail.text, NULL) : NULL;
	flow->x = ceil(x + width + ENTRY_GAP);
	flow->line = line;
	return true;
}

static int by_weight(const void *first, const void *second)
{
	const struct entry *a = first;
	const struct entry *b = second;

	return (a->weight < b->weight) - (a->weight > b->weight);
}

/* Shares are of the time for which there is a record, which is put in `recorded`. */
static GArray *list_entries(const struct weft_plot *plot, double *recorded)
{
	const struct weft_palette *palette = plot->palette;
	GArray *entries = g_array_new(FALSE, FALSE, sizeof(struct entry));

	*recorded = 0;
	for (uint32_t i = 0; i < palette->absent; i++)
		*recorded += plot->areas[i];
	for (uint32_t i = 0; i < palette->absent; i++) {
		struct entry entry = {.icon = plot->marked[i] ? ICON_MARK : ICON_HATCH,
				      .colour = palette->states[i].colour,
				      .name = palette->states[i].name,
				      .area = plot->areas[i]};

		entry.weight = plot->marked[i] || plot->hatched[i] ? MAX(entry.area, VISIBLE_AREA)
								   : entry.area;
		if (entry.area > 0) {
			entry.icon = ICON_STATE;
			entry.detail = weft_share_label(entry.area, *recorded);
		}
		if (entry.weight > 0)
			g_array_append_val(entries, entry);
	}
	g_array_sort(entries, by_weight);
	return entries;
}

static void draw_states(const struct weft_plot *plot, struct flow *flow, int lines)
{
	double recorded;
	g_autoptr(GArray) list = list_entries(plot, &recorded);
	const struct entry *entries = (const void *)list->data;
	double widest = MIN(WIDEST_NAME, line_width(plot) / 3);
	guint shown = 0;
	double rest = 0;

	for (; shown < list->len; shown++) {
		/* What nobody can see in the picture is not worth another line. */
		bool can_stop = flow->x + OVERFLOW_WIDTH - ENTRY_GAP <= flow->right;
		int last_line =
			entries[shown].weight < VISIBLE_AREA && can_stop ? flow->line : lines - 1;

		if (!place(flow, &entries[shown], widest, last_line,
			   shown + 1 < list->len ? OVERFLOW_WIDTH : 0))
			break;
	}
	if (shown == list->len)
		return;
	for (guint i = shown; i < list->len; i++)
		rest += entries[i].area;

	g_autofree char *name = g_strdup_printf("%u more", list->len - shown);
	struct entry overflow = {.name = name};

	if (rest > 0)
		overflow.detail = weft_share_label(rest, recorded);
	place(flow, &overflow, INFINITY, INT_MAX, 0);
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

	if (!total && !overlay->estimated)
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
	      WIDEST_NOTE - ICON_WIDTH, INT_MAX, 0);
}

double weft_plot_draw_legend(const struct weft_plot *plot, double top, double height)
{
	struct flow flow = {.drawing = plot->drawing,
			    .left = WEFT_MARGIN,
			    .right = WEFT_MARGIN + line_width(plot),
			    .x = WEFT_MARGIN,
			    .top = top};
	const struct entry unfinished = {.icon = ICON_HATCH,
					 .colour = WEFT_FAINT_INK,
					 .name = "unfinished when the record ends"};
	const struct weft_state *absent = &plot->palette->states[plot->palette->absent];
	const struct entry blank = {
		.icon = ICON_STATE, .colour = absent->colour, .name = absent->name};

	draw_states(plot, &flow, (int)(height / LINE_HEIGHT) - note_lines(plot));
	if (note_lines(plot))
		flow.x = flow.right; /* the notes start a line */
	if (memchr(plot->hatched, true, plot->palette->count))
		place(&flow, &unfinished, INFINITY, INT_MAX, 0);
	draw_count(&flow, ICON_ARROW, &plot->arrows, "message");
	draw_count(&flow, ICON_MARK, &plot->marks, "mark");
	/* Blank time nearly explains itself, so it gets only room that is left. */
	if (plot->areas[plot->palette->absent] >= plot->view.lanes->count)
		place(&flow, &blank, INFINITY, flow.line, 0);
	return top + (flow.line + 1) * LINE_HEIGHT;
}
