/* Which lanes a user wants to see, and in which order. */
#pragma once

#include "timeline/sheet/tree.h"

/* Every node must be one of the tree's. */
struct weft_nodes {
	uint32_t *items;
	uint32_t count;
};

struct weft_wishes {
	struct weft_nodes toggled; /* folded or unfolded, against their default */
	struct weft_nodes pinned;
	/* In pairs: a node, and the one that it goes before; or the same one, to go to the end. */
	struct weft_nodes moves;
	const char *filter; /* a list of ranks, or for weft_sieve_new(); may be empty */
};

struct weft_lineup {
	struct weft_nodes leaves;
	uint32_t pinned;    /* how many of the first leaves are */
	uint32_t *shown_as; /* by node: the outermost folded one around it, or else itself */
};

/* Pinned lanes pass any filter. Fails on a bad one, with WEFT_ERROR_USAGE; clear `lineup` anyway.
 */
bool weft_lineup_make(const struct weft_tree *tree, const struct weft_wishes *wishes,
		      struct weft_lineup *lineup, GError **error);
void weft_lineup_clear(struct weft_lineup *lineup);
