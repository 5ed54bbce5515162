/* Draws the states of all rows: as vectors where they are few, else as a raster under the widest.
 */
#include "timeline/figure/plot.h"

#include "archive/parallel.h"
#include "timeline/figure/raster.h"

enum {
	MOST_BOXES = 5000,
	WIDE = 3, /* columns */
	NARROWEST_LABEL = 14,
};

struct row {
	GArray *cells;     /* NULL in a thin row; only the wide ones once there are too many */
	GArray *stretches; /* for labels; NULL in a thin row */
	struct weft_cell unfinished;
};

struct job {
	struct weft_plot *plot;
	struct row *rows;
	struct weft_image *image; /* with one line for each row, if they are thin */
	bool thin;
	GMutex lock; /* for the plot's sightings, and what follows */
	size_t cell_count;
};

static guint keep_wide(GArray *cells, float width)
{
	guint kept = 0;

	for (guint i = 0; i < cells->len; i++) {
		struct weft_cell cell = g_array_index(cells, struct weft_cell, i);

		if (cell.right - cell.left >= width)
			g_array_index(cells, struct weft_cell, kept++) = cell;
	}
	g_array_set_size(cells, kept);
	return kept;
}

static void note_sightings(struct weft_sighting *sightings, const struct weft_columns *columns)
{
	struct {
		uint32_t state, start, end;
	} bar = {.state = WEFT_NONE};

	for (uint32_t column = 0; column < columns->count; column++) {
		for (uint32_t i = columns->first[column]; i < columns->first[column + 1]; i++) {
			struct weft_share share = columns->shares[i];

			sightings[share.state].area += (double)share.share * columns->lanes;
			if (share.share <= 0.5F)
				continue;
			if (share.state != bar.state || column != bar.end)
				bar.start = column;
			bar.state = share.state;
			bar.end = column + 1;
			sightings[share.state].barred |= bar.end - bar.start >= WIDE;
		}
	}
}

/* Returns whether there are now too many cells to draw them all. */
static bool account(struct job *job, const struct weft_columns *columns, size_t cells)
{
	g_mutex_lock(&job->lock);
	note_sightings(job->plot->sightings, columns);
	job->cell_count += cells;

	bool too_many = job->cell_count > MOST_BOXES;

	g_mutex_unlock(&job->lock);
	return too_many;
}

static void paint_row(struct job *job, uint32_t index, const struct weft_columns *columns)
{
	struct row *row = &job->rows[index];

	row->unfinished = (struct weft_cell){(float)columns->unfinished_from, (float)columns->count,
					     0, 1, columns->unfinished};
	if (job->thin) {
		weft_raster_blend(job->image, index, columns, job->plot->palette);
		account(job, columns, 0);
		return;
	}

	struct weft_band band = weft_row_band(&job->plot->rows.items[index], 0);
	g_autoptr(GArray) cells = weft_cells_lay_out(columns);

	weft_raster_stack(job->image, (uint32_t)band.top, (uint32_t)(band.bottom - band.top), cells,
			  job->plot->palette);
	row->stretches = weft_cells_find_stretches(cells, NARROWEST_LABEL);
	if (account(job, columns, cells->len))
		keep_wide(cells, WIDE);
	row->cells = g_array_new(FALSE, FALSE, sizeof(struct weft_cell));
	g_array_append_vals(row->cells, cells->data, cells->len);
}

static bool read_row(void *context, uint32_t index, GError **error)
{
	struct job *job = context;
	struct weft_columns columns;
	bool ok = weft_columns_read(&job->plot->view, job->plot->palette,
				    &job->plot->rows.items[index], &columns, error);

	if (ok)
		paint_row(job, index, &columns);
	weft_columns_clear(&columns);
	return ok;
}

static void keep_widest(struct job *job)
{
	size_t count = SIZE_MAX;

	for (uint32_t width = WIDE; count > MOST_BOXES; width *= 2) {
		count = 0;
		for (uint32_t i = 0; i < job->plot->rows.count; i++)
			count += keep_wide(job->rows[i].cells, (float)width);
	}
}

/* Edges that merely touch let the paper shine through when they are smoothed. So where there is no
 * raster beneath, each box reaches `overlap` under the ones that are drawn after it. */
static void draw_boxes(const struct weft_plot *plot, uint32_t row, const GArray *cells,
		       double overlap)
{
	struct weft_band band = weft_row_band(&plot->rows.items[row], 0);
	double height = band.bottom - band.top;
	double bottom = plot->top + band.bottom;

	for (guint i = 0; i < cells->len; i++) {
		const struct weft_cell *cell = &g_array_index(cells, struct weft_cell, i);

		weft_drawing_add(plot->drawing, WEFT_SHAPE_BOX,
				 plot->palette->states[cell->state].colour,
				 (double)plot->left + cell->left,
				 bottom - MIN(cell->high * height + overlap, height),
				 plot->left + MIN(cell->right + overlap, plot->view.columns),
				 bottom - cell->low * height);
	}
}

static void draw_hatching(struct weft_plot *plot, uint32_t row, const struct weft_cell *cell)
{
	struct weft_band band = weft_row_band(&plot->rows.items[row], 0);

	weft_drawing_add(plot->drawing, WEFT_SHAPE_HATCH, plot->palette->states[cell->state].colour,
			 (double)plot->left + cell->left, plot->top + band.top,
			 (double)plot->left + cell->right, plot->top + band.bottom);
	plot->sightings[cell->state].hatched = true;
}

static void draw_rows(struct job *job, const struct weft_layers *layers)
{
	struct weft_plot *plot = job->plot;
	bool all_vectors = plot->scalable && !job->thin && job->cell_count <= MOST_BOXES;

	if (!all_vectors) {
		struct weft_shape *shape = weft_drawing_add(
			plot->drawing, WEFT_SHAPE_IMAGE, 0, plot->left, plot->top,
			plot->left + plot->view.columns, plot->top + plot->rows.height);

		shape->image = job->image->height == plot->rows.height
				       ? g_steal_pointer(&job->image)
				       : weft_image_resize(job->image, plot->view.columns,
							   plot->rows.height);
		if (plot->scalable && !job->thin)
			keep_widest(job);
	}
	for (uint32_t i = 0; i < plot->rows.count; i++) {
		const struct row *row = &job->rows[i];

		if (row->cells && plot->scalable)
			draw_boxes(plot, i, row->cells, all_vectors ? 1 : 0);
		if (row->unfinished.state != WEFT_NONE)
			draw_hatching(plot, i, &row->unfinished);
		if (row->stretches)
			weft_plot_draw_labels(plot, weft_row_band(&plot->rows.items[i], 0),
					      row->stretches, &row->unfinished, layers);
	}
}

bool weft_plot_draw_states(struct weft_plot *plot, const struct weft_layers *layers, GError **error)
{
	uint32_t count = plot->rows.count;
	struct job job = {.plot = plot,
			  .rows = g_new0(struct row, count),
			  .thin = plot->rows.usual_height < WEFT_LEAST_STACKED_HEIGHT};

	job.image = weft_image_new(plot->view.columns, job.thin ? count : plot->rows.height);
	memset(job.image->pixels, 0xff, sizeof(uint32_t) * job.image->width * job.image->height);
	g_mutex_init(&job.lock);

	bool ok = weft_parallel_for(count, read_row, &job, error);

	if (ok)
		draw_rows(&job, layers);
	for (uint32_t i = 0; i < count; i++) {
		g_clear_pointer(&job.rows[i].cells, g_array_unref);
		g_clear_pointer(&job.rows[i].stretches, g_array_unref);
	}
	g_mutex_clear(&job.lock);
	g_free(job.image);
	g_free(job.rows);
	return ok;
}
