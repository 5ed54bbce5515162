/* The share of each state in each column of one row. */
#pragma once

#include "timeline/layout/palette.h"
#include "timeline/layout/view.h"

struct weft_share {
	uint32_t state;
	float share;
};

struct weft_columns {
	/* Column c has shares[first[c]] up to shares[first[c + 1]]: in order of state, none of
	 * them 0, and 1 in all. */
	struct weft_share *shares;
	uint32_t *first;
	uint32_t count;
	uint32_t lanes; /* merged into this row */
	/* The state in which a killed job left the row, or WEFT_NONE, and the x from which nothing
	 * more is known. Merged lanes end with the last of them, and where they disagree the state
	 * is the rarest, which is the clue to a hang. */
	uint32_t unfinished;
	double unfinished_from;
	bool disagree;
};

/* Clear `columns` afterwards, also on failure. */
bool weft_columns_read(const struct weft_view *view, const struct weft_palette *palette,
		       const struct weft_row *row, struct weft_columns *columns, GError **error);
/* The same for a row with tiers, which has one lane: in `tiers[d]`, the spans that were open at
 * depth d. Below the first tier, what is left of a column is `absent`. */
bool weft_columns_read_tiers(const struct weft_view *view, const struct weft_palette *palette,
			     const struct weft_row *row, struct weft_columns *tiers,
			     GError **error);

/* How many stored rows either would decode, which is what its time follows. Reads only the
 * directory, so that a caller in a hurry can look for a number of columns that it can afford.
 * Blocks are decoded whole, so fewer columns do not always cost less. */
int64_t weft_columns_cost(const struct weft_view *view, const struct weft_row *row);

void weft_columns_clear(struct weft_columns *columns);
