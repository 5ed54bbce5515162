#include "server/groups.h"

#include "archive/indices.h"
#include "archive/order.h"

struct ranking {
	const struct weft_location *locations;
	const uint32_t *first_nodes;
};

static int compare_locations(const void *first, const void *second, void *context)
{
	const struct ranking *ranking = context;
	uint32_t i = *(const uint32_t *)first, j = *(const uint32_t *)second;
	const struct weft_location *a = &ranking->locations[i], *b = &ranking->locations[j];

	if (a->rank != WEFT_NONE && b->rank != WEFT_NONE && a->job != b->job)
		return WEFT_ORDER(a->job, b->job);
	return weft_then(WEFT_ORDER(a->rank, b->rank),
			 WEFT_ORDER(ranking->first_nodes[i], ranking->first_nodes[j]));
}

/* By location: the first node that shows it or what lies under it, or WEFT_NONE. */
static uint32_t *find_first_nodes(const struct weft_tree *tree)
{
	uint32_t count = tree->archive->counts[WEFT_LOCATIONS];
	uint32_t *first = weft_indices_new(count);

	for (uint32_t i = tree->count; i-- > 0;)
		if (tree->nodes[i].lane.series == WEFT_NONE)
			first[MIN(tree->nodes[i].lane.location, count)] = i;
	for (uint32_t i = count; i-- > 0;) {
		uint32_t parent = MIN(tree->archive->locations[i].parent, count);

		first[parent] = MIN(first[parent], first[i]);
	}
	return first;
}

/* A thread counts for its process, and so does anything else of the same rank. */
static bool follows_parent(const struct weft_archive *archive, uint32_t index)
{
	const struct weft_location *location = &archive->locations[index];

	return weft_location_process(archive, index) != index ||
	       (location->rank != WEFT_NONE && location->parent != WEFT_NONE &&
		archive->locations[location->parent].rank == location->rank);
}

/* "rank 8–15" where the names differ only in a last number. Equal names have one address. */
static char *name_range(const char *first, const char *last)
{
	const char *number = strrchr(last, ' ');

	if (first == last)
		return g_strdup(first);
	if (number && g_ascii_isdigit(number[1]) && strncmp(first, last, number + 1 - last) == 0)
		return g_strconcat(first, "–", number + 1, NULL);
	return g_strconcat(first, " to ", last, NULL);
}

static void add_groups(struct weft_groups *groups, const struct weft_names *names,
		       const uint32_t *heads, uint32_t count, uint32_t most, bool ranked)
{
	uint32_t merged = count > most ? (count - 1) / MAX(most, 1) + 1 : 1;

	for (uint32_t first = 0; first < count; first += merged) {
		uint32_t last = MIN(first + merged, count) - 1;
		struct weft_group group = {name_range(weft_names_location(names, heads[first]),
						      weft_names_location(names, heads[last])),
					   ranked};

		for (uint32_t i = first; i <= last; i++)
			groups->of_location[heads[i]] = groups->items->len;
		g_array_append_val(groups->items, group);
	}
}

struct weft_groups weft_groups_make(const struct weft_tree *tree, uint32_t most)
{
	const struct weft_archive *archive = tree->archive;
	g_autofree uint32_t *first_nodes = find_first_nodes(tree);
	uint32_t count = archive->counts[WEFT_LOCATIONS], ranks = 0;
	struct weft_groups groups = {g_new0(uint32_t, count + 1),
				     g_array_new(FALSE, FALSE, sizeof(struct weft_group))};
	g_autoptr(GArray) heads = g_array_sized_new(FALSE, FALSE, sizeof(uint32_t), 1);

	for (uint32_t i = 0; i < count; i++) {
		if (follows_parent(archive, i))
			continue;
		g_array_append_val(heads, i);
		ranks += archive->locations[i].rank != WEFT_NONE;
	}
	g_array_sort_with_data(heads, compare_locations,
			       &(struct ranking){archive->locations, first_nodes});
	add_groups(&groups, tree->names, (uint32_t *)heads->data, ranks, most, true);
	add_groups(&groups, tree->names, (uint32_t *)heads->data + ranks, heads->len - ranks, most,
		   false);
	for (uint32_t i = 0; i < count; i++)
		if (follows_parent(archive, i))
			groups.of_location[i] = groups.of_location[archive->locations[i].parent];
	return groups;
}
