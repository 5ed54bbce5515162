/* How the rows of definitions are spelt in the "weft" list, for its writer and its reader. */
#pragma once

#include "archive/model.h"

#include <stdbool.h>
#include <stddef.h>

enum weft_chrome_spelling {
	WEFT_CHROME_AS_TEXT,
	WEFT_CHROME_AS_TIME,   /* 64 bits */
	WEFT_CHROME_AS_LONG,   /* 64 bits */
	WEFT_CHROME_AS_COUNT,  /* 32 bits, below `limit` unless that is 0; WEFT_NONE is -1 */
	WEFT_CHROME_AS_INDEX,  /* of an earlier row of the table `limit` */
	WEFT_CHROME_AS_OPTION, /* the same, or -1 */
};

struct weft_chrome_column {
	const char *name; /* NULL after the last */
	size_t offset;
	enum weft_chrome_spelling spelling;
	uint32_t limit;
};

static inline bool weft_chrome_is_wide(const struct weft_chrome_column *column)
{
	return column->spelling == WEFT_CHROME_AS_TIME || column->spelling == WEFT_CHROME_AS_LONG;
}

struct weft_chrome_layout {
	const char *name; /* NULL for a table that is not written */
	size_t row_size;
	const struct weft_chrome_column *columns;
};

extern const struct weft_chrome_layout weft_chrome_layouts[WEFT_DEFINITION_TABLES];
