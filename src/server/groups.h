/* Who the panels tell apart: ranks in order, then the others as the timeline has them. */
#pragma once

#include "timeline/sheet/tree.h"

struct weft_group {
	char *label;
	bool ranked;
};

struct weft_groups {
	uint32_t *of_location;
	GArray *items; /* of weft_group */
};

/* Neighbours share a group, as far as it takes to have at most `most` of each of the two kinds. */
struct weft_groups weft_groups_make(const struct weft_tree *tree, uint32_t most);

static inline const char *weft_group_label(const struct weft_groups *groups, uint32_t group)
{
	return group < groups->items->len
		       ? g_array_index(groups->items, struct weft_group, group).label
		       : NULL;
}
