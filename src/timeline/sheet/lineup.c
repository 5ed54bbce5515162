#include "timeline/sheet/lineup.h"

#include "analysis/misuse.h"
#include "text/sieve.h"

/* Moves the leaves under `node` that lie from `from` on to there, keeping every order. Returns how
 * many they are. */
static uint32_t gather(const struct weft_tree *tree, struct weft_nodes leaves, uint32_t from,
		       uint32_t node)
{
	g_autofree uint32_t *taken = g_new(uint32_t, leaves.count + 1);
	uint32_t count = 0, kept = leaves.count;

	for (uint32_t i = leaves.count; i-- > from;) {
		if (weft_node_holds(tree, node, leaves.items[i]))
			taken[count++] = leaves.items[i];
		else
			leaves.items[--kept] = leaves.items[i];
	}
	for (uint32_t i = 0; i < count; i++)
		leaves.items[from + i] = taken[count - 1 - i];
	return count;
}

static void move(const struct weft_tree *tree, struct weft_nodes leaves, uint32_t node,
		 uint32_t target)
{
	if (target != node && weft_node_holds(tree, node, target))
		return;

	uint32_t count = gather(tree, leaves, 0, node), end = count;
	g_autofree uint32_t *moved = g_memdup2(leaves.items, count * sizeof *moved);

	while (end < leaves.count && !weft_node_holds(tree, target, leaves.items[end]))
		end++;
	memmove(leaves.items, leaves.items + count, (end - count) * sizeof *moved);
	memcpy(leaves.items + end - count, moved, count * sizeof *moved);
}

/* By node: whether it, or one around it, passes. */
static bool *sift(const struct weft_tree *tree, const char *filter, GError **error)
{
	const struct weft_location *locations = tree->archive->locations;
	struct weft_ranks *ranks = weft_ranks_parse(filter, NULL);
	g_autoptr(GError) fault = NULL;
	g_autoptr(GRegex) sieve = weft_sieve_new(filter, &fault);
	bool *passes = sieve ? g_new(bool, tree->count + 1) : NULL;

	for (uint32_t i = 0; sieve && i < tree->count; i++) {
		const struct weft_node *node = &tree->nodes[i];
		uint32_t location = node->lane.location;
		uint32_t rank = location == WEFT_NONE ? WEFT_NONE : locations[location].rank;

		if (ranks && rank != WEFT_NONE)
			passes[i] = weft_ranks_contain(ranks, rank);
		else
			passes[i] =
				(node->parent != WEFT_NONE && passes[node->parent]) ||
				g_regex_match(sieve, node->lane.label, 0, NULL) ||
				g_regex_match(sieve, node->name, 0, NULL) ||
				(location != WEFT_NONE &&
				 g_regex_match(sieve, weft_names_location(tree->names, location), 0,
					       NULL));
	}
	if (!sieve)
		weft_fail_usage(error, "%s", fault->message);
	weft_ranks_free(ranks);
	return passes;
}

static uint32_t *find_folds(const struct weft_tree *tree, const struct weft_wishes *wishes)
{
	g_autofree bool *toggled = g_new0(bool, tree->count + 1);
	uint32_t *shown_as = g_new(uint32_t, tree->count + 1);

	for (uint32_t i = 0; i < wishes->toggled.count; i++)
		toggled[wishes->toggled.items[i]] = true;
	for (uint32_t i = 0; i < tree->count;) {
		uint32_t node = i,
			 end = tree->nodes[i].folded != toggled[i] ? tree->nodes[i].end : i + 1;

		while (i < end)
			shown_as[i++] = node;
	}
	return shown_as;
}

bool weft_lineup_make(const struct weft_tree *tree, const struct weft_wishes *wishes,
		      struct weft_lineup *lineup, GError **error)
{
	struct weft_nodes *leaves = &lineup->leaves;

	*lineup = (struct weft_lineup){.leaves.items = g_new(uint32_t, tree->count + 1),
				       .shown_as = find_folds(tree, wishes)};
	for (uint32_t i = 0; i < tree->count; i++)
		if (weft_node_is_leaf(tree, i))
			leaves->items[leaves->count++] = i;
	for (uint32_t i = 0; i + 1 < wishes->moves.count; i += 2)
		move(tree, *leaves, wishes->moves.items[i], wishes->moves.items[i + 1]);
	for (uint32_t i = 0; i < wishes->pinned.count; i++) {
		uint32_t node = wishes->pinned.items[i];

		lineup->pinned += gather(tree, *leaves, lineup->pinned, node);
		/* It leaves any fold that it lay in. */
		for (uint32_t inner = node; inner < tree->nodes[node].end; inner++)
			if (lineup->shown_as[inner] < node)
				lineup->shown_as[inner] = inner;
	}
	if (!*wishes->filter)
		return true;

	g_autofree bool *passes = sift(tree, wishes->filter, error);
	uint32_t kept = lineup->pinned;

	for (uint32_t i = kept; passes && i < leaves->count; i++)
		if (passes[leaves->items[i]])
			leaves->items[kept++] = leaves->items[i];
	leaves->count = kept;
	return passes != NULL;
}

void weft_lineup_clear(struct weft_lineup *lineup)
{
	g_clear_pointer(&lineup->leaves.items, g_free);
	g_clear_pointer(&lineup->shown_as, g_free);
}
