/* Paints counters as plots. One series is pale up to the least value of each column, and strong
 * from there to the greatest; those in sight of one counter share a scale. A fold of many is the
 * stronger, the more of them pass through a pixel. */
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
	struct weft_band band;
	uint32_t key;
	struct weft_extent whole;
	struct weft_extent *extents; /* by column; in a fold, of the series at hand */
	int32_t *crossings; /* of a fold, by line and column: how many more series than on the line
			       above */
};

struct job {
	const struct weft_view *view;
	struct course *courses;
};

struct shades {
	uint32_t strong, pale, ground;
};

static const struct weft_extent nothing = {INFINITY, -INFINITY};

static void widen(struct weft_extent *extent, struct weft_extent other)
{
	*extent = (struct weft_extent){MIN(extent->least, other.least),
				       MAX(extent->greatest, other.greatest)};
}

/* From zero, unless that would flatten the course. */
static struct weft_extent round_out(struct weft_extent scale)
{
	if (scale.least == scale.greatest ||
	    scale.greatest - scale.least >= MAX(scale.greatest, -scale.least) / 4)
		widen(&scale, (struct weft_extent){0, 0});
	return scale;
}

/* From the top of the band. In halves, since the difference of two doubles can overflow. */
static int line_of(double value, struct weft_extent scale, struct weft_band band)
{
	double range = scale.greatest / 2 - scale.least / 2;
	double share = range > 0 ? (value / 2 - scale.least / 2) / range : 0;

	return (int)((1 - CLAMP(share, 0, 1)) * (band.bottom - band.top - 1) + 0.5);
}

static const struct weft_series *series_of(const struct weft_view *view, const struct weft_row *row,
					   uint32_t lane)
{
	return &view->archive->series[view->lanes->items[row->first + lane].series];
}

static bool read_series(const struct weft_view *view, struct course *course, uint32_t lane,
			GError **error)
{
	for (uint32_t x = 0; x < view->columns; x++)
		course->extents[x] = nothing;
	return weft_series_read(view->archive, series_of(view, course->row, lane), view->from,
				view->to, view->columns, course->extents, error);
}

/* Its scale is that of the whole run, which is known before any series is read. */
static bool read_fold(const struct weft_view *view, struct course *course, GError **error)
{
	size_t width = view->columns;

	for (uint32_t i = 0; i < course->row->lanes; i++)
		widen(&course->whole,
		      (struct weft_extent){series_of(view, course->row, i)->least,
					   series_of(view, course->row, i)->greatest});
	course->whole = round_out(course->whole);
	course->crossings =
		g_new0(int32_t, (size_t)(course->band.bottom - course->band.top + 1) * width);
	for (uint32_t i = 0; i < course->row->lanes; i++) {
		struct weft_extent last = nothing;
		size_t top = 0, bottom = 0;

		if (!read_series(view, course, i, error))
			return false;
		for (size_t x = 0; x < width; x++) {
			struct weft_extent extent = course->extents[x];

			if (extent.least > extent.greatest)
				continue;
			if (extent.least != last.least || extent.greatest != last.greatest) {
				top = line_of(extent.greatest, course->whole, course->band);
				bottom = line_of(extent.least, course->whole, course->band) + 1;
				last = extent;
			}
			course->crossings[top * width + x]++;
			course->crossings[bottom * width + x]--;
		}
	}
	return true;
}

static bool read_course(void *context, uint32_t index, GError **error)
{
	const struct weft_view *view = ((struct job *)context)->view;
	struct course *course = &((struct job *)context)->courses[index];

	if (course->row->lanes > 1)
		return read_fold(view, course, error);
	if (!read_series(view, course, 0, error))
		return false;
	for (uint32_t x = 0; x < view->columns; x++)
		widen(&course->whole, course->extents[x]);
	return true;
}

static struct weft_extent choose_scale(const GArray *courses, const struct course *own)
{
	const struct course *all = (const void *)courses->data;
	struct weft_extent scale = nothing;

	if (own->crossings)
		return own->whole;
	for (guint i = 0; i < courses->len; i++)
		if (all[i].key == own->key && !all[i].crossings)
			widen(&scale, all[i].whole);
	return round_out(scale);
}

static struct shades choose_shades(const struct weft_plot *plot, uint32_t key)
{
	uint32_t own = plot->view.archive->keys[key].colour,
		 paper = weft_palette_paper(plot->palette);
	uint32_t ground =
		weft_colour_mix(plot->palette->states[plot->palette->outside].colour, paper, 0.4);
	/* A trace's own colour may be that of the paper. */
	uint32_t strong =
		own == WEFT_NONE || weft_colour_distance(own, ground) < 0.15 ? DEFAULT_COLOUR : own;

	return (struct shades){strong, weft_colour_mix(strong, paper, 0.25), ground};
}

static void paint(const struct weft_plot *plot, const struct course *course,
		  struct weft_extent scale, struct weft_image *image)
{
	struct shades shades = choose_shades(plot, course->key);
	struct weft_band seen = weft_band_in_sight(plot, course->row, course->band);
	int base = line_of(0, scale, course->band);

	for (size_t x = 0; x < plot->view.columns; x++) {
		struct weft_extent extent = course->extents[x];
		bool known = !course->crossings && extent.least <= extent.greatest;
		int top = known ? line_of(extent.greatest, scale, course->band) : 0;
		int bottom = known ? line_of(extent.least, scale, course->band) : 0;
		int32_t passing = 0;

		for (int line = 0, y = (int)course->band.top; y < seen.bottom; line++, y++) {
			uint32_t colour = shades.ground;

			passing += course->crossings
					   ? course->crossings[line * (size_t)image->width + x]
					   : 0;
			if (passing > 0)
				colour = weft_colour_mix(
					shades.strong, shades.pale,
					0.25 + 0.75 * sqrt((double)passing / course->row->lanes));
			else if (known && line >= MIN(top, base) && line <= MAX(bottom, base))
				colour = line < top || line > bottom ? shades.pale : shades.strong;
			if (y >= seen.top)
				image->pixels[y * (size_t)image->width + x] = colour;
		}
	}
}

/* With as many digits as tell the two ends apart. */
static char *describe(const struct weft_archive *archive, uint32_t key, struct weft_extent scale)
{
	const char *unit = weft_archive_text(archive, archive->keys[key].unit);

	if (scale.least > scale.greatest)
		return g_strdup("no value");

	double size = MAX(fabs(scale.least), fabs(scale.greatest));
	double ratio = size > 0 ? size / (scale.greatest - scale.least) : 1;
	int digits = (int)CLAMP(4 + log10(MAX(ratio, 1)), 4, 17);

	return g_strdup_printf("%.*g to %.*g%s%s", digits, scale.least, digits, scale.greatest,
			       *unit ? " " : "", unit);
}

static GArray *list_courses(const struct weft_view *view)
{
	GArray *courses = g_array_new(FALSE, FALSE, sizeof(struct course));

	for (uint32_t i = 0; i < view->rows->count; i++) {
		const struct weft_row *row = &view->rows->items[i];

		if (!weft_row_has_counters(view, row) || !weft_row_is_visible(view->rows, row))
			continue;

		struct course course = {
			.row = row,
			.band = {row->top + WEFT_NOTE_HEIGHT, row->top + row->height - PADDING},
			.key = series_of(view, row, 0)->key,
			.whole = nothing,
			.extents = g_new(struct weft_extent, view->columns)};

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
		struct weft_extent scale = choose_scale(courses, course);
		g_autofree char *note = describe(plot->view.archive, course->key, scale);

		paint(plot, course, scale, image);
		if (course->row->top >= course->row->clip &&
		    course->band.top <= plot->view.rows->height)
			weft_plot_draw_note(plot, labels, plot->top + course->row->top, note);
	}
	for (guint i = 0; i < courses->len; i++) {
		g_free(job.courses[i].extents);
		g_free(job.courses[i].crossings);
	}
	return read;
}
