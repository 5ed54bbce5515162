#include "timeline/layout/cells.h"

#include <math.h>

#define SAME_SHARE 1e-6F

static uint32_t states_in(const struct weft_columns *columns, uint32_t column)
{
	return columns->first[column + 1] - columns->first[column];
}

static const struct weft_share *shares_of(const struct weft_columns *columns, uint32_t column)
{
	return &columns->shares[columns->first[column]];
}

static bool are_alike(const struct weft_columns *columns, uint32_t first, uint32_t second)
{
	const struct weft_share *a = shares_of(columns, first);
	const struct weft_share *b = shares_of(columns, second);

	if (states_in(columns, first) != states_in(columns, second))
		return false;
	for (uint32_t i = 0; i < states_in(columns, first); i++)
		if (a[i].state != b[i].state || fabsf(a[i].share - b[i].share) > SAME_SHARE)
			return false;
	return true;
}

/* The state that fills the two columns on one side of `column`, or WEFT_NONE. */
static uint32_t wide_neighbour(const struct weft_columns *columns, uint32_t column, int side)
{
	uint32_t near = column + side;
	uint32_t far = near + side;

	if (near >= columns->count || far >= columns->count || states_in(columns, near) != 1 ||
	    !are_alike(columns, near, far))
		return WEFT_NONE;
	return shares_of(columns, near)->state;
}

static void add_cell(GArray *cells, struct weft_cell cell)
{
	struct weft_cell *last =
		cells->len ? &g_array_index(cells, struct weft_cell, cells->len - 1) : NULL;

	if (last && last->state == cell.state && last->low == 0 && last->high == 1 &&
	    cell.low == 0 && cell.high == 1)
		last->right = cell.right;
	else if (cell.right > cell.left)
		g_array_append_val(cells, cell);
}

/* Lays out the columns from `column` up to `end`, which are alike. A wide state that ends or begins
 * in a column takes its share from that side, which puts its edge where it was. */
static void add_columns(GArray *cells, const struct weft_columns *columns, uint32_t column,
			uint32_t end)
{
	const struct weft_share *shares = shares_of(columns, column);
	uint32_t count = states_in(columns, column);
	uint32_t before = wide_neighbour(columns, column, -1);
	uint32_t after = wide_neighbour(columns, column, +1);
	struct weft_cell cell = {.left = (float)column, .right = (float)end};
	float stacked = 0;
	float sum = 0;

	/* Where a state is only interrupted, the shares do not tell when. */
	if (before == after || end > column + 1)
		before = after = WEFT_NONE;
	for (uint32_t i = 0; i < count; i++) {
		if (shares[i].state == before)
			cell.left += shares[i].share;
		else if (shares[i].state == after)
			cell.right -= shares[i].share;
		else
			stacked += shares[i].share;
	}
	if (stacked == 0 || cell.right < cell.left)
		cell.right = cell.left;

	if (before != WEFT_NONE)
		add_cell(cells, (struct weft_cell){(float)column, cell.left, 0, 1, before});
	for (uint32_t i = 0; i < count; i++) {
		if (shares[i].state == before || shares[i].state == after)
			continue;
		sum += shares[i].share;
		cell.low = cell.high;
		cell.high = sum / stacked;
		cell.state = shares[i].state;
		add_cell(cells, cell);
	}
	if (after != WEFT_NONE)
		add_cell(cells, (struct weft_cell){cell.right, (float)end, 0, 1, after});
}

GArray *weft_cells_lay_out(const struct weft_columns *columns)
{
	GArray *cells = g_array_new(FALSE, FALSE, sizeof(struct weft_cell));

	for (uint32_t column = 0, end; column < columns->count; column = end) {
		end = column + 1;
		while (end < columns->count && are_alike(columns, column, end))
			end++;
		add_columns(cells, columns, column, end);
	}
	return cells;
}

GArray *weft_cells_find_stretches(const GArray *cells, float width)
{
	GArray *stretches = g_array_new(FALSE, FALSE, sizeof(struct weft_cell));
	struct weft_cell stretch = {.high = 1, .state = WEFT_NONE};

	for (guint i = 0; i <= cells->len; i++) {
		struct weft_cell cell = i < cells->len ? g_array_index(cells, struct weft_cell, i)
						       : (struct weft_cell){0, 1, 0, 1, WEFT_NONE};
		bool goes_on = cell.state == stretch.state && cell.left - stretch.right < 1;
		bool is_sliver = cell.right - cell.left < 1;

		if (cell.low > 0.25F || cell.high < 0.75F || (is_sliver && !goes_on))
			continue;
		if (!goes_on) {
			if (stretch.right - stretch.left >= width)
				g_array_append_val(stretches, stretch);
			stretch.state = cell.state;
			stretch.left = cell.left;
		}
		stretch.right = cell.right;
	}
	return stretches;
}
