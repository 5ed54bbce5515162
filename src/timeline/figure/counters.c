/* Paints counters as plots: pale up to the least value of each column, strong from there to the
 * greatest. The rows in sight of one counter share a scale. */
#include "timeline/figure/plot.h"

#include "archive/parallel.h"
#include "archive/series.h"
#include "timeline/layout/colour.h"
#include "timeline/layout/style.h"

enum {
	DEFAULT_COLOUR = 0x2b7bba,
	PADDING = 3
};

struct course {
	const struct weft_row *row;
	uint32_t key;
	struct weft_extent *extents; /* by column */
	struct weft_extent whole;
};

struct job {
	const struct weft_view *view;
	struct course *courses;
};

static const struct weft_extent nothing = {INFINITY, -INFINITY};

static void widen(struct weft_extent *extent, struct weft_extent other)
{
	*extent = (struct weft_extent){MIN(extent->least, other.least),
				       MAX(extent->greatest, other.greatest)};
}

static bool read_course(void *context, uint32_t index, GError **error)
{
	const struct weft_view *view = ((struct job *)context)->view;
	struct course *course = &((struct job *)context)->courses[index];
	const struct weft_lane *lanes = &view->lanes->items[course->row->first];

	for (uint32_t x = 0; x < view->columns; x++)
		course->extents[x] = nothing;
	for (uint32_t i = 0; i < course->row->lanes; i++)
		if (!weft_series_read(view->archive, &view->archive->series[lanes[i].series],
				      view->from, view->to, view->columns, course->extents, error))
			return false;
	for (uint32_t x = 0; x < view->columns; x++)
		widen(&course->whole, course->extents[x]);
	return true;
}

/* From zero, unless that would flatten the course. */
static struct weft_extent choose_scale(const GArray *courses, uint32_t key)
{
	struct weft_extent scale = nothing;

	for (guint i = 0; i < courses->len; i++)
		if (g_array_index(courses, struct course, i).key == key)
			widen(&scale, g_array_index(courses, struct course, i).whole);
	if (scale.least == scale.greatest ||
	    scale.greatest - scale.least >= MAX(scale.greatest, -scale.least) / 4)
		widen(&scale, (struct weft_extent){0, 0});
	return scale;
}

/* In halves, since the difference of two doubles can overflow. */
static double height_of(double value, struct weft_extent scale, struct weft_band band)
{
	double range = scale.greatest / 2 - scale.least / 2;
	double share = range > 0 ? (value / 2 - scale.least / 2) / range : 0;

	return round(band.bottom - 1 - share * (band.bottom - band.top - 1));
}

static void paint(const struct weft_plot *plot, const struct course *course,
		  struct weft_extent scale, struct weft_image *image)
{
	const struct weft_row *row = course->row;
	uint32_t own = plot->view.archive->keys[course->key].colour;
	uint32_t ground = plot->palette->states[plot->palette->outside].colour;
	uint32_t paper = weft_palette_paper(plot->palette);
	/* A trace's own colour may be that of the paper. */
	uint32_t strong =
		own == WEFT_NONE || weft_colour_distance(own, ground) < 0.15 ? DEFAULT_COLOUR : own;
	uint32_t pale = weft_colour_mix(strong, paper, 0.25),
		 faint = weft_colour_mix(ground, paper, 0.4);
	struct weft_band band = {row->top + PADDING, row->top + row->height - PADDING};
	struct weft_band seen = weft_band_in_sight(plot, row, band);
	double base = height_of(CLAMP(0, scale.least, scale.greatest), scale, band);

	for (uint32_t x = 0; x < plot->view.columns; x++) {
		struct weft_extent extent = course->extents[x];
		bool known = extent.least <= extent.greatest;
		double top = known ? height_of(extent.greatest, scale, band) : 0;
		double bottom = known ? height_of(extent.least, scale, band) : 0;

		for (int y = (int)seen.top; y < seen.bottom; y++)
			image->pixels[y * image->width + x] =
				!known || y < MIN(top, base) || y > MAX(bottom, base) ? faint
				: y < top || y > bottom                               ? pale
										      : strong;
	}
}

/* With as many digits as tell the two ends apart. */
static char *describe(const struct weft_plot *plot, const struct course *course,
		      struct weft_extent scale)
{
	const struct weft_archive *archive = plot->view.archive;
	const char *unit = weft_archive_text(archive, archive->keys[course->key].unit);
	double size = MAX(fabs(scale.least), fabs(scale.greatest));
	double ratio = size > 0 ? size / (scale.greatest - scale.least) : 1;
	int digits = (int)CLAMP(4 + log10(MAX(ratio, 1)), 4, 17);

	if (scale.least > scale.greatest)
		return g_strdup("no value");
	return g_strdup_printf("%.*g to %.*g%s%s%s", digits, scale.least, digits, scale.greatest,
			       *unit ? " " : "", unit,
			       course->row->lanes > 1 ? "; least to greatest of all" : "");
}

static GArray *list_courses(const struct weft_view *view)
{
	GArray *courses = g_array_new(FALSE, FALSE, sizeof(struct course));

	for (uint32_t i = 0; i < view->rows->count; i++) {
		const struct weft_row *row = &view->rows->items[i];

		if (!weft_row_has_counters(view, row) || !weft_row_is_visible(view->rows, row))
			continue;

		struct course course = {
			row, view->archive->series[view->lanes->items[row->first].series].key,
			g_new(struct weft_extent, view->columns), nothing};

		g_array_append_val(courses, course);
	}
	return courses;
}

bool weft_plot_paint_counters(const struct weft_plot *plot, struct weft_image *image,
			      struct weft_drawing *labels, GError **error)
{
	g_autoptr(GArray) courses = list_courses(&plot->view);
	struct job job = {&plot->view, (void *)courses->data};
	bool read = weft_parallel_for(courses->len, read_course, &job, error);

	for (guint i = 0; read && i < courses->len; i++) {
		const struct course *course = &job.courses[i];
		struct weft_extent scale = choose_scale(courses, course->key);
		g_autofree char *note = describe(plot, course, scale);

		paint(plot, course, scale, image);
		if (course->row->top >= course->row->clip &&
		    course->row->top + WEFT_TIER_HEIGHT <= plot->view.rows->height)
			weft_plot_draw_note(plot, labels, plot->top + course->row->top + PADDING,
					    note);
	}
	for (guint i = 0; i < courses->len; i++)
		g_free(job.courses[i].extents);
	return read;
}
