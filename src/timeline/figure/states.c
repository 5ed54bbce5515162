/* Draws the states of all rows: as vectors where they are few, else as a raster under the widest.
 */
#include "timeline/figure/line.h"

#include "archive/parallel.h"
#include "timeline/figure/raster.h"
#include "timeline/layout/emphasis.h"
#include "timeline/layout/seams.h"
#include "timeline/layout/style.h"

enum {
	MOST_BOXES = 5000,
	WIDE = 3, /* columns */
	NARROWEST_LABEL = 14,
	LEAST_SEAMED_HEIGHT = 12,
};

struct job {
	struct weft_plot *plot;
	const struct weft_layers *layers;
	GArray *lines;
	GArray *first_lines; /* of each row in sight */
	struct weft_image *image;
	bool line_to_a_row; /* of the image, since thin rows do not fall on whole pixels */
	bool needs_raster;
	GMutex lock; /* for the plot's sightings, and what follows */
	size_t cell_count;
};

static struct weft_line *line_at(const struct job *job, guint index)
{
	return &g_array_index(job->lines, struct weft_line, index);
}

static guint keep_wide(GArray *cells, float width)
{
	guint kept = 0;

	for (guint i = 0; cells && i < cells->len; i++) {
		struct weft_cell cell = g_array_index(cells, struct weft_cell, i);

		if (cell.right - cell.left >= width)
			g_array_index(cells, struct weft_cell, kept++) = cell;
	}
	if (cells)
		g_array_set_size(cells, kept);
	return kept;
}

/* A tier has no `weight`, since its time is also that of the tiers below. */
static void note_sightings(struct job *job, const struct weft_columns *columns, uint32_t weight)
{
	struct weft_sighting *sightings = job->plot->sightings;
	struct {
		uint32_t state, start, end;
	} bar = {.state = WEFT_NONE};

	if (!sightings)
		return;
	g_mutex_lock(&job->lock);
	for (uint32_t column = 0; column < columns->count; column++) {
		for (uint32_t i = columns->first[column]; i < columns->first[column + 1]; i++) {
			struct weft_share share = columns->shares[i];

			sightings[share.state].area += (double)share.share * weight;
			if (share.share < 0.499F)
				continue;
			if (share.state != bar.state || column != bar.end)
				bar.start = column;
			bar.state = share.state;
			bar.end = column + 1;
			sightings[share.state].barred |= bar.end - bar.start >= WIDE;
		}
	}
	g_mutex_unlock(&job->lock);
}

static void keep_cells(struct job *job, struct weft_line *line, GArray *cells)
{
	g_mutex_lock(&job->lock);
	job->cell_count += cells->len;

	bool too_many = job->cell_count > MOST_BOXES;

	g_mutex_unlock(&job->lock);
	if (too_many)
		keep_wide(cells, WIDE);
	line->cells = g_array_copy(cells);
}

static void paint_thin(const struct job *job, const struct weft_line *line,
		       const struct weft_columns *columns)
{
	struct weft_image *image = job->image;
	size_t top = job->line_to_a_row ? (size_t)(line - line_at(job, 0)) : (size_t)line->seen.top;

	weft_raster_blend(image, (uint32_t)top, columns, job->plot->palette);
	for (size_t y = top + 1; !job->line_to_a_row && y < (size_t)line->seen.bottom; y++)
		memcpy(&image->pixels[y * image->width], &image->pixels[top * image->width],
		       image->width * sizeof *image->pixels);
}

static void paint_stacked(const struct job *job, const struct weft_line *line, const GArray *cells)
{
	size_t width = job->image->width, height = (size_t)(line->band.bottom - line->band.top);
	size_t seen = (size_t)(line->seen.bottom - line->seen.top);

	if (seen == height) {
		weft_raster_stack(job->image, (uint32_t)line->band.top, (uint32_t)height, cells,
				  job->plot->palette);
		return;
	}

	g_autofree struct weft_image *whole = weft_image_new((uint32_t)width, (uint32_t)height);

	weft_raster_stack(whole, 0, (uint32_t)height, cells, job->plot->palette);
	memcpy(&job->image->pixels[(size_t)line->seen.top * width],
	       &whole->pixels[(size_t)(line->seen.top - line->band.top) * width],
	       seen * width * sizeof *whole->pixels);
}

static void paint_line(struct job *job, struct weft_line *line, struct weft_columns *columns)
{
	if (line->seen.top >= line->seen.bottom)
		return;
	/* Half of a blend would be just another colour. */
	weft_columns_emphasise(columns, job->plot->palette,
			       line->row->height < WEFT_LEAST_STACKED_HEIGHT ? 0.9F : 0.5F);
	if (columns->lanes > 1 || line->row->tiers)
		note_sightings(job, columns, 0);
	line->unfinished = (struct weft_cell){(float)columns->unfinished_from,
					      (float)columns->count, 0, 1, columns->unfinished};
	line->disagree = columns->disagree;
	if (line->row->height < WEFT_LEAST_STACKED_HEIGHT) {
		paint_thin(job, line, columns);
		return;
	}

	g_autoptr(GArray) cells = weft_cells_lay_out(columns);

	paint_stacked(job, line, cells);
	line->stretches = weft_cells_find_stretches(cells, NARROWEST_LABEL);
	if (job->plot->scalable)
		keep_cells(job, line, cells);
}

static bool paint_flame(struct job *job, struct weft_line *lines, GError **error)
{
	const struct weft_row *row = lines->row;
	g_autofree struct weft_columns *tiers = g_new0(struct weft_columns, row->tiers);
	bool ok = weft_columns_read_tiers(&job->plot->view, job->plot->palette, row, tiers, error);

	for (uint32_t i = 0; i < row->tiers; i++) {
		if (ok)
			paint_line(job, &lines[i], &tiers[i]);
		weft_columns_clear(&tiers[i]);
	}
	return ok;
}

static bool find_seams(const struct weft_plot *plot, struct weft_line *lines, GError **error)
{
	g_autoptr(GArray) seams = g_array_new(FALSE, FALSE, sizeof(struct weft_seam));

	for (uint32_t i = 0; i < MAX(lines->row->tiers, 1); i++)
		lines[i].seams = g_array_ref(seams);
	return weft_seams_find(&plot->view, plot->palette, lines->row, seams, error);
}

static bool paint_row(struct job *job, uint32_t index, GError **error)
{
	struct weft_line *line = line_at(job, g_array_index(job->first_lines, guint, index));
	const struct weft_plot *plot = job->plot;
	struct weft_columns columns;

	if (line->row->height >= LEAST_SEAMED_HEIGHT && !find_seams(plot, line, error))
		return false;
	if (line->row->tiers && !paint_flame(job, line, error))
		return false;
	if (line->row->tiers && !plot->sightings)
		return true;

	bool ok = weft_columns_read(&plot->view, plot->palette, line->row, &columns, error);

	if (ok)
		note_sightings(job, &columns, columns.lanes);
	if (ok && !line->row->tiers)
		paint_line(job, line, &columns);
	weft_columns_clear(&columns);
	return ok;
}

/* The symbols go first, as the longest task. */
static bool run_task(void *context, uint32_t index, GError **error)
{
	struct job *job = context;

	return index == 0 ? weft_plot_draw_symbols(job->plot, job->layers->symbols, error)
			  : paint_row(job, index - 1, error);
}

static void keep_widest(struct job *job)
{
	size_t count = SIZE_MAX;

	for (uint32_t width = WIDE; count > MOST_BOXES; width *= 2) {
		count = 0;
		for (guint i = 0; i < job->lines->len; i++)
			count += keep_wide(line_at(job, i)->cells, (float)width);
	}
}

static void draw_lines(struct job *job, const struct weft_layers *layers)
{
	struct weft_plot *plot = job->plot;
	uint32_t height = plot->view.rows->height;
	bool has_raster = !plot->scalable || job->needs_raster || job->cell_count > MOST_BOXES;

	if (has_raster) {
		struct weft_shape *shape =
			weft_drawing_add(plot->drawing, WEFT_SHAPE_IMAGE, 0, plot->left, plot->top,
					 plot->left + plot->view.columns, plot->top + height);

		shape->image = job->image->height == height
				       ? g_steal_pointer(&job->image)
				       : weft_image_resize(job->image, plot->view.columns, height);
		keep_widest(job);
	}
	for (guint i = 0; i < job->lines->len; i++)
		weft_line_draw(plot, line_at(job, i), has_raster, layers);
}

static void list_lines(struct job *job)
{
	const struct weft_view *view = &job->plot->view;

	for (const struct weft_row *row = view->rows->items;
	     row < view->rows->items + view->rows->count; row++) {
		if (!weft_row_is_visible(view->rows, row))
			continue;
		job->needs_raster |=
			row->height < WEFT_LEAST_STACKED_HEIGHT || weft_row_has_counters(view, row);
		if (weft_row_has_counters(view, row))
			continue;
		g_array_append_val(job->first_lines, job->lines->len);
		for (uint32_t tier = 0; tier < MAX(row->tiers, 1); tier++) {
			struct weft_band band = weft_row_band(row, tier);
			struct weft_line line = {row, tier, band,
						 weft_band_in_sight(job->plot, row, band),
						 .unfinished.state = WEFT_NONE};

			g_array_append_val(job->lines, line);
		}
	}
}

bool weft_plot_draw_states(struct weft_plot *plot, const struct weft_layers *layers, GError **error)
{
	const struct weft_rows *rows = plot->view.rows;
	g_autoptr(GArray) lines = g_array_new(FALSE, FALSE, sizeof(struct weft_line));
	g_autoptr(GArray) first_lines = g_array_new(FALSE, FALSE, sizeof(guint));
	struct job job = {.plot = plot,
			  .layers = layers,
			  .lines = lines,
			  .first_lines = first_lines,
			  .line_to_a_row = rows->usual_height < WEFT_LEAST_STACKED_HEIGHT &&
					   rows->usual_height != floor(rows->usual_height)};
	uint32_t paper = weft_palette_paper(plot->palette);

	job.image =
		weft_image_new(plot->view.columns, job.line_to_a_row ? rows->count : rows->height);
	for (size_t i = 0, size = (size_t)job.image->width * job.image->height; i < size; i++)
		job.image->pixels[i] = paper;
	g_mutex_init(&job.lock);
	list_lines(&job);

	bool ok = weft_parallel_for(first_lines->len + 1, run_task, &job, error) &&
		  weft_plot_paint_counters(plot, job.image, layers->labels, error);

	if (ok)
		draw_lines(&job, layers);
	for (guint i = 0; i < lines->len; i++) {
		g_clear_pointer(&line_at(&job, i)->cells, g_array_unref);
		g_clear_pointer(&line_at(&job, i)->seams, g_array_unref);
		g_clear_pointer(&line_at(&job, i)->stretches, g_array_unref);
	}
	g_mutex_clear(&job.lock);
	g_free(job.image);
	return ok;
}
