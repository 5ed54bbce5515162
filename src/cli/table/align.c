#include "cli/table/align.h"

#include "analysis/display.h"
#include "cli/table/encode.h"

enum {
	GUTTER = 2,
	/* A longer cell pushes its own row aside, not the whole table. */
	WIDEST = 60,
};

static bool widen(const GString *cells, struct weft_alignment *columns, size_t count)
{
	bool widened = false;

	for (const char *cell = cells->str; cell < cells->str + cells->len;)
		for (size_t i = 0; i < count; i++) {
			size_t size = strlen(cell);
			/* No text is wider than it is long. */
			size_t width = size > columns[i].width ? weft_display_width(cell) : 0;

			if (MIN(width, WIDEST) > columns[i].width) {
				columns[i].width =
					MAX(MIN(width, WIDEST), strlen(columns[i].heading));
				widened = true;
			}
			cell += size + 1;
		}
	return widened;
}

/* Blanks are owed until something follows them, so that no line ends in one. */
static void put_cell(GString *out, const struct weft_alignment *column, const char *cell,
		     size_t *owed)
{
	if (column->width == 0)
		return;

	size_t width = weft_display_width(cell);
	size_t slack = column->width - MIN(width, column->width);

	*owed += column->right ? slack : 0;
	if (cell[0]) {
		memset(weft_encode_room(out, *owed), ' ', *owed);
		weft_encode_literal(out, cell);
		*owed = 0;
	}
	*owed += GUTTER + (column->right ? 0 : slack);
}

void weft_align_page(GString *out, const GString *cells, struct weft_alignment *columns,
		     size_t count)
{
	size_t owed = 0;

	if (widen(cells, columns, count)) {
		for (size_t i = 0; i < count; i++)
			put_cell(out, &columns[i], columns[i].heading, &owed);
		weft_encode_literal(out, "\n");
	}
	for (const char *cell = cells->str; cell < cells->str + cells->len;) {
		owed = 0;
		for (size_t i = 0; i < count; i++, cell += strlen(cell) + 1)
			put_cell(out, &columns[i], cell, &owed);
		weft_encode_literal(out, "\n");
	}
}
