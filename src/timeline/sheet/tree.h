/* All lanes of a trace as a tree: hosts, ranks and threads in natural order, then the counters. */
#pragma once

#include "analysis/names.h"
#include "timeline/layout/view.h"

/* Nodes are numbered depth first, so those under one follow it, up to `end`. */
struct weft_node {
	uint32_t parent; /* or WEFT_NONE */
	uint32_t end;
	uint32_t depth;
	bool folded;           /* until the user says otherwise */
	const char *name;      /* enough beside its parent's */
	struct weft_lane lane; /* of a leaf; any other has only the label */
};

struct weft_tree {
	const struct weft_archive *archive;
	const struct weft_names *names;
	struct weft_node *nodes;
	uint32_t count;
	GStringChunk *texts;
};

/* It borrows both, and lives until the process ends. */
struct weft_tree *weft_tree_new(const struct weft_archive *archive, const struct weft_names *names);

static inline bool weft_node_is_leaf(const struct weft_tree *tree, uint32_t node)
{
	return tree->nodes[node].end == node + 1;
}

static inline bool weft_node_holds(const struct weft_tree *tree, uint32_t node, uint32_t other)
{
	return other >= node && other < tree->nodes[node].end;
}
