#include "timeline/layout/density.h"

#include "archive/cursor.h"

#include <math.h>

#define INK_SHARE 0.3   /* of a strip's area */
#define PLOT_SHARE 0.08 /* of the plot's */
#define SPARSE_SHARE 0.1

enum {
	MOST_STARTS = 64, /* in a strip */
	FEW_ARROWS = 200, /* so few are all shown, wherever they lie */
	NARROWEST_BIN = 2,
	SAMPLES_PER_BIN = 100, /* fewer would show chance as a rhythm */
	AFFORDABLE_ROWS = 300000,
};

struct strip {
	double ink;
	uint32_t starts;
	bool crowded;
};

static uint32_t strip_of(double x)
{
	return (uint32_t)(x / WEFT_STRIP_WIDTH);
}

static void weigh(const GArray *arrows, struct strip *strips)
{
	for (guint i = 0; i < arrows->len; i++) {
		const struct weft_arrow *arrow = &g_array_index(arrows, struct weft_arrow, i);
		struct strip *first = &strips[strip_of(MIN(arrow->x0, arrow->x1))];
		struct strip *last = &strips[strip_of(MAX(arrow->x0, arrow->x1))];
		double ink = weft_arrow_ink(arrow) / (double)(last - first + 1);

		first->starts++;
		for (struct strip *strip = first; strip <= last; strip++)
			strip->ink += ink;
	}
}

/* Marks the strips that hold more than a share of what they can. Returns whether any is marked. */
static bool mark_crowded(const struct weft_view *view, struct strip *strips, double share)
{
	double most_ink = share * INK_SHARE * WEFT_STRIP_WIDTH * view->rows->height;
	bool any = false;

	for (struct strip *strip = strips; strip <= strips + strip_of(view->columns); strip++) {
		strip->crowded |= strip->ink > most_ink || strip->starts > share * MOST_STARTS;
		any |= strip->crowded;
	}
	return any;
}

/* A short arrow into a crowd is just its fringe. A long one shows who waited for it. */
static bool meets_crowd(const struct strip *strips, const struct weft_arrow *arrow)
{
	return strips[strip_of(arrow->x0)].crowded ||
	       (strips[strip_of(arrow->x1)].crowded &&
		fabs(arrow->x1 - arrow->x0) < WEFT_STRIP_WIDTH);
}

static double total_ink(const struct weft_view *view, const struct strip *strips)
{
	double ink = 0;

	for (uint32_t i = 0; i <= strip_of(view->columns); i++)
		ink += strips[i].ink;
	return ink;
}

/* A sample can miss a lone message. So where it has none, all are read, as far as that is cheap. */
static bool read_lulls(const struct weft_view *view, struct strip *strips, GArray *arrows,
		       GError **error)
{
	uint32_t count = strip_of(view->columns) + 1;
	int64_t budget = AFFORDABLE_ROWS;
	g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(struct weft_arrow));

	for (uint32_t first = 0, end; first < count; first = end + 1) {
		for (end = first; end < count && !strips[end].crowded;)
			end++;
		if (end == first)
			continue;

		int64_t from = weft_view_time(view, first * WEFT_STRIP_WIDTH);
		int64_t to = weft_view_time(view, end * WEFT_STRIP_WIDTH);
		int64_t cost = weft_cursor_cost(view->archive, WEFT_MESSAGES, 0, from, to);

		for (uint32_t i = first; cost > budget && i < end; i++)
			strips[i].crowded = true;
		if (cost > budget)
			continue;
		budget -= cost;
		if (!weft_arrows_read(view, 0, from, to, g_array_set_size(found, 0), error))
			return false;
		for (guint i = 0; i < found->len; i++) {
			const struct weft_arrow *arrow =
				&g_array_index(found, struct weft_arrow, i);
			uint32_t strip = strip_of(MIN(arrow->x0, arrow->x1));

			if (strip >= first && strip < end)
				g_array_append_vals(arrows, arrow, 1);
		}
	}
	return true;
}

static void count(struct weft_density *density, const GArray *arrows, double weight)
{
	for (guint i = 0; i < arrows->len; i++) {
		const struct weft_arrow *arrow = &g_array_index(arrows, struct weft_arrow, i);

		if (arrow->sent_within)
			g_array_index(
				density->bins, struct weft_density_bin,
				MIN((guint)(arrow->x0 / density->width), density->bins->len - 1))
				.messages += weight;
	}
}

/* It divides a strip, or is a multiple of one. */
static uint32_t choose_width(const struct weft_view *view, uint32_t samples)
{
	uint32_t width = WEFT_STRIP_WIDTH / 8;

	while (width < 4 * WEFT_STRIP_WIDTH &&
	       (double)samples * width < (double)SAMPLES_PER_BIN * view->columns)
		width *= 2;
	return width;
}

bool weft_density_lay_out(const struct weft_view *view, struct weft_overlay *arrows,
			  struct weft_density *density, GError **error)
{
	uint32_t level;
	g_autoptr(GArray) sample = g_array_new(FALSE, FALSE, sizeof(struct weft_arrow));
	g_autoptr(GArray) exact = g_array_new(FALSE, FALSE, sizeof(struct weft_arrow));
	g_autofree struct strip *strips = g_new0(struct strip, strip_of(view->columns) + 1);

	*arrows = (struct weft_overlay){
		.shown = g_array_new(FALSE, FALSE, sizeof(struct weft_arrow))};
	density->bins = g_array_new(FALSE, TRUE, sizeof(struct weft_density_bin));
	if (!weft_arrows_sample(view, sample, &level, error))
		return false;
	arrows->estimated = level > 0;
	if (level == 0) {
		GArray *none = exact;

		exact = sample;
		sample = none;
	}
	weigh(sample, strips);
	mark_crowded(view, strips, 0);
	if (level && !read_lulls(view, strips, exact, error))
		return false;
	weigh(exact, strips);
	/* Arrows for some of many like bursts would suggest that the others sent nothing. So beside
	 * a crowd, only lone messages keep theirs. */
	if ((level > 0 || exact->len > FEW_ARROWS) &&
	    (mark_crowded(view, strips, 1) ||
	     total_ink(view, strips) > PLOT_SHARE * view->columns * view->rows->height))
		mark_crowded(view, strips, SPARSE_SHARE);
	for (guint i = 0; i < exact->len; i++) {
		const struct weft_arrow *arrow = &g_array_index(exact, struct weft_arrow, i);

		if (!meets_crowd(strips, arrow))
			g_array_append_vals(arrows->shown, arrow, 1);
	}
	density->width = level ? choose_width(view, sample->len) : NARROWEST_BIN;
	g_array_set_size(density->bins, (view->columns + density->width - 1) / density->width);
	density->sampling = (int64_t)pow(WEFT_THINNING, level);
	count(density, sample, (double)density->sampling);
	count(density, exact, 1);
	for (uint32_t x = 0; x < view->columns; x++)
		g_array_index(density->bins, struct weft_density_bin, x / density->width).crowded |=
			strips[strip_of(x)].crowded;
	arrows->total = sample->len * density->sampling + exact->len;
	return true;
}
