#include "table/align.h"

#include "text/display.h"
#include "text/encode.h"

enum {
	GUTTER = 2,
	/* A longer cell pushes its own row aside, not the whole table. */
	WIDEST = 60,
};

struct cell {
	const char *text;
	size_t size, width;
};

static struct cell measure(const char *text, bool is_ascii)
{
	size_t size = strlen(text);

	return (struct cell){text, size, is_ascii ? size : weft_display_width(text)};
}

static bool holds_only_ascii(const GString *cells)
{
	unsigned char bits = 0;

	for (size_t i = 0; i < cells->len; i++)
		bits |= (unsigned char)cells->str[i];
	return bits < 0x80;
}

static bool widen(const GString *cells, bool is_ascii, struct weft_alignment *columns, size_t count)
{
	bool widened = false;

	for (const char *text = cells->str; text < cells->str + cells->len;)
		for (size_t i = 0; i < count; i++) {
			struct cell cell = measure(text, is_ascii);
			size_t width = MIN(cell.width, WIDEST);

			if (width > columns[i].width) {
				columns[i].width = MAX(width, strlen(columns[i].heading));
				widened = true;
			}
			text += cell.size + 1;
		}
	return widened;
}

/* Blanks are owed until something follows them, so that no line ends in one. */
static inline void put_cell(GString *out, const struct weft_alignment *column, struct cell cell,
			    size_t *owed)
{
	if (column->width == 0)
		return;

	size_t slack = column->width - MIN(cell.width, column->width);

	*owed += column->right ? slack : 0;
	if (cell.size > 0) {
		char *room = weft_encode_room(out, *owed + cell.size);

		memset(room, ' ', *owed);
		memcpy(room + *owed, cell.text, cell.size);
		*owed = 0;
	}
	*owed += GUTTER + (column->right ? 0 : slack);
}

void weft_align_page(GString *out, const GString *cells, struct weft_alignment *columns,
		     size_t count)
{
	bool is_ascii = holds_only_ascii(cells);
	size_t owed = 0;

	if (widen(cells, is_ascii, columns, count)) {
		for (size_t i = 0; i < count; i++)
			put_cell(out, &columns[i], measure(columns[i].heading, true), &owed);
		weft_encode_literal(out, "\n");
	}
	for (const char *text = cells->str; text < cells->str + cells->len;) {
		owed = 0;
		for (size_t i = 0; i < count; i++) {
			struct cell cell = measure(text, is_ascii);

			put_cell(out, &columns[i], cell, &owed);
			text += cell.size + 1;
		}
		weft_encode_literal(out, "\n");
	}
}
