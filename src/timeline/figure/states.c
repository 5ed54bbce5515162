/* Draws the states of all rows: as vectors where they are few, else as a raster under the widest.
 */
#include "timeline/figure/plot.h"

#include "archive/parallel.h"
#include "timeline/figure/raster.h"
#include "timeline/layout/colour.h"

enum {
	MOST_BOXES = 5000,
	MOST_LABELS = 600,
	WIDE = 3,            /* columns */
	WIDEST_LABEL = 300,  /* pixels */
	SHORTEST_LABEL = 90, /* below this, a name is given whole or not at all */
	NARROWEST_LABEL = 14,
	LABEL_PADDING = 3,
};

struct row {
	GArray *cells;     /* NULL in a thin row; only the wide ones once there are too many */
	GArray *stretches; /* for labels; NULL in a thin row */
	uint32_t unfinished;
	double unfinished_from;
};

struct job {
	struct weft_plot *plot;
	struct row *rows;
	struct weft_image *image; /* with one line for each row, if they are thin */
	bool thin;
	GMutex lock; /* for the plot's areas, and what follows */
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

/* Returns whether there are now too many cells to draw them all. */
static bool account(struct job *job, const struct weft_columns *columns, size_t cells)
{
	g_mutex_lock(&job->lock);
	for (uint32_t i = 0; i < columns->first[columns->count]; i++)
		job->plot->areas[columns->shares[i].state] +=
			(double)columns->shares[i].share * columns->lanes;
	job->cell_count += cells;

	bool too_many = job->cell_count > MOST_BOXES;

	g_mutex_unlock(&job->lock);
	return too_many;
}

static void paint_row(struct job *job, uint32_t index, const struct weft_columns *columns)
{
	struct row *row = &job->rows[index];

	row->unfinished = columns->unfinished;
	row->unfinished_from = columns->unfinished_from;
	if (job->thin) {
		weft_raster_blend(job->image, index, columns, job->plot->palette);
		account(job, columns, 0);
		return;
	}

	struct weft_band band = weft_plot_band(job->plot, index);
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
	bool ok = weft_columns_read(&job->plot->view, job->plot->palette, index, &columns, error);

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
		for (uint32_t i = 0; i < weft_view_rows(&job->plot->view); i++)
			count += keep_wide(job->rows[i].cells, (float)width);
	}
}

/* Edges that merely touch let the paper shine through when they are smoothed. So where there is no
 * raster beneath, each box reaches `overlap` under the ones that are drawn after it. */
static void draw_boxes(const struct weft_plot *plot, uint32_t row, const GArray *cells,
		       double overlap)
{
	struct weft_band band = weft_plot_band(plot, row);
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

/* Names a box, if it is large enough. A plate of paper keeps the text clear of hatching. */
static void draw_label(struct weft_drawing *labels, struct weft_point from, struct weft_point to,
		       const char *name, uint32_t ground, bool plate)
{
	struct weft_text_style style = {.size = MIN(WEFT_TEXT_SIZE, floor(to.y - from.y) - 2),
					.colour =
						weft_colour_is_dark(ground) ? WEFT_PAPER : WEFT_INK,
					.anchor = WEFT_ANCHOR_MIDDLE};
	double room = MIN(to.x - from.x - 2 * LABEL_PADDING, WIDEST_LABEL);
	double x = (from.x + to.x) / 2;
	double y = (from.y + to.y) / 2;

	if (style.size < 8 || room < style.size || labels->shapes->len >= MOST_LABELS)
		return;

	double width = weft_text_width(&style, name);
	double reach = MIN(width, room) / 2 + LABEL_PADDING;

	if (width > room && room < SHORTEST_LABEL)
		return;
	if (plate)
		weft_drawing_add(labels, WEFT_SHAPE_BOX, ground, x - reach, y - style.size / 2 - 1,
				 x + reach, y + style.size / 2 + 1);
	weft_drawing_text(labels, &style, x, y, room, name);
}

static void draw_labels(const struct weft_plot *plot, uint32_t row, const GArray *cells,
			struct weft_drawing *labels)
{
	struct weft_band band = weft_plot_band(plot, row);

	for (guint i = 0; i < cells->len; i++) {
		const struct weft_cell *cell = &g_array_index(cells, struct weft_cell, i);
		const struct weft_state *state = &plot->palette->states[cell->state];
		struct weft_point from = {plot->left + cell->left, plot->top + band.top};
		struct weft_point to = {plot->left + cell->right, plot->top + band.bottom};

		if (cell->state < plot->palette->outside)
			draw_label(labels, from, to, state->name, state->colour, false);
	}
}

static void draw_unfinished(struct weft_plot *plot, uint32_t index, const struct row *row,
			    struct weft_drawing *labels)
{
	const struct weft_state *state = &plot->palette->states[row->unfinished];
	struct weft_band band = weft_plot_band(plot, index);
	struct weft_point from = {plot->left + row->unfinished_from, plot->top + band.top};
	struct weft_point to = {plot->left + plot->view.columns, plot->top + band.bottom};

	weft_drawing_add(plot->drawing, WEFT_SHAPE_HATCH, state->colour, from.x, from.y, to.x,
			 to.y);
	draw_label(labels, from, to, state->name, WEFT_PAPER, true);
	plot->hatched[row->unfinished] = true;
}

static void draw_rows(struct job *job, struct weft_drawing *labels)
{
	struct weft_plot *plot = job->plot;
	bool all_vectors = plot->scalable && !job->thin && job->cell_count <= MOST_BOXES;

	if (!all_vectors) {
		struct weft_shape *shape =
			weft_drawing_add(plot->drawing, WEFT_SHAPE_IMAGE, 0, plot->left, plot->top,
					 plot->left + plot->view.columns, plot->top + plot->height);

		shape->image =
			job->image->height == plot->height
				? g_steal_pointer(&job->image)
				: weft_image_resize(job->image, plot->view.columns, plot->height);
		if (plot->scalable && !job->thin)
			keep_widest(job);
	}
	for (uint32_t i = 0; i < weft_view_rows(&plot->view); i++) {
		const struct row *row = &job->rows[i];

		if (row->cells && plot->scalable)
			draw_boxes(plot, i, row->cells, all_vectors ? 1 : 0);
		if (row->unfinished != WEFT_NONE)
			draw_unfinished(plot, i, row, labels);
		if (row->stretches)
			draw_labels(plot, i, row->stretches, labels);
	}
}

bool weft_plot_draw_states(struct weft_plot *plot, struct weft_drawing *labels, GError **error)
{
	uint32_t count = weft_view_rows(&plot->view);
	struct job job = {.plot = plot,
			  .rows = g_new0(struct row, count),
			  .thin = weft_plot_row_height(plot) < WEFT_LEAST_STACKED_HEIGHT};

	job.image = weft_image_new(plot->view.columns, job.thin ? count : plot->height);
	memset(job.image->pixels, 0xff, sizeof(uint32_t) * job.image->width * job.image->height);
	g_mutex_init(&job.lock);

	bool ok = weft_parallel_for(count, read_row, &job, error);

	if (ok)
		draw_rows(&job, labels);
	for (uint32_t i = 0; i < count; i++) {
		g_clear_pointer(&job.rows[i].cells, g_array_unref);
		g_clear_pointer(&job.rows[i].stretches, g_array_unref);
	}
	g_mutex_clear(&job.lock);
	g_free(job.image);
	g_free(job.rows);
	return ok;
}
