#include "timeline/sheet/tree.h"

#include "archive/order.h"

enum {
	MOST_UNFOLDED_SERIES = 4,
	MOST_UNFOLDED_BLANKS = 32, /* rows that have neither states nor events */
};

/* What lies in and under a location. Lists end in WEFT_NONE. */
struct place {
	uint32_t lanes;
	uint32_t any_lane;
	uint32_t first_ranked; /* the earliest lane with a rank, or WEFT_NONE */
	uint32_t own_lane, first_child, next_sibling;
};

struct grower {
	const struct weft_archive *archive;
	struct weft_lanes *lanes;
	const struct weft_names *names;
	struct place *places; /* by location, and then one for the roots' parent */
	uint32_t *next_lane;
	GArray *nodes;
	GStringChunk *texts;
};

static struct place *parent_place(const struct grower *grower, uint32_t location)
{
	const struct weft_archive *archive = grower->archive;

	return &grower->places[MIN(archive->locations[location].parent,
				   archive->counts[WEFT_LOCATIONS])];
}

static int compare_siblings(const void *first, const void *second, void *context)
{
	const struct grower *grower = context;
	uint32_t i = *(const uint32_t *)first, j = *(const uint32_t *)second;
	const struct weft_archive *archive = grower->archive;
	const struct weft_location *a = &archive->locations[i], *b = &archive->locations[j];
	int order = WEFT_ORDER(grower->places[i].first_ranked, grower->places[j].first_ranked);

	order = order ? order : WEFT_ORDER(a->thread, b->thread);
	return order ? order
		     : strverscmp(weft_archive_text(archive, a->name),
				  weft_archive_text(archive, b->name));
}

static void survey(struct grower *grower)
{
	uint32_t count = grower->archive->counts[WEFT_LOCATIONS];
	g_autoptr(GArray) used = g_array_new(FALSE, FALSE, sizeof(uint32_t));

	for (uint32_t i = 0; i <= count; i++)
		grower->places[i] =
			(struct place){0, 0, WEFT_NONE, WEFT_NONE, WEFT_NONE, WEFT_NONE};
	for (uint32_t lane = grower->lanes->count; lane-- > 0;) {
		uint32_t location = grower->lanes->items[lane].location;
		struct place *place = &grower->places[location];

		place->lanes++;
		grower->next_lane[lane] = place->own_lane;
		place->any_lane = place->own_lane = lane;
		if (grower->archive->locations[location].rank != WEFT_NONE)
			place->first_ranked = lane;
	}
	for (uint32_t i = count; i-- > 0;) {
		const struct place *place = &grower->places[i];
		struct place *parent = parent_place(grower, i);

		if (place->lanes == 0)
			continue;
		parent->lanes += place->lanes;
		parent->any_lane = place->any_lane;
		parent->first_ranked = MIN(parent->first_ranked, place->first_ranked);
	}
	for (uint32_t i = 0; i < count; i++)
		if (grower->places[i].lanes > 0)
			g_array_append_val(used, i);
	g_array_sort_with_data(used, compare_siblings, grower);
	for (guint i = used->len; i-- > 0;) {
		uint32_t location = g_array_index(used, uint32_t, i);
		struct place *parent = parent_place(grower, location);

		grower->places[location].next_sibling = parent->first_child;
		parent->first_child = location;
	}
}

static struct weft_node *node_at(const struct grower *grower, uint32_t index)
{
	return &g_array_index(grower->nodes, struct weft_node, index);
}

static uint32_t add_node(struct grower *grower, uint32_t parent, const char *name,
			 struct weft_lane lane)
{
	uint32_t index = grower->nodes->len;
	struct weft_node node = {.parent = parent,
				 .end = index + 1,
				 .depth = parent == WEFT_NONE ? 0
							      : node_at(grower, parent)->depth + 1,
				 .name = g_string_chunk_insert_const(grower->texts, name),
				 .lane = lane};

	node.lane.label =
		g_string_chunk_insert_const(grower->texts, lane.label ? lane.label : name);
	g_array_append_val(grower->nodes, node);
	return index;
}

static char *name_location(const struct grower *grower, uint32_t index)
{
	const struct weft_location *location = &grower->archive->locations[index];
	const char *name = weft_archive_text(grower->archive, location->name);

	if (location->kind == WEFT_LOCATION_PROCESS && location->rank != WEFT_NONE)
		return g_strdup(weft_names_location(grower->names, index));
	if (location->kind == WEFT_LOCATION_THREAD && !*name)
		return g_strdup_printf("thread %u", location->thread);

	const char *parent =
		location->parent == WEFT_NONE
			? ""
			: weft_archive_text(grower->archive,
					    grower->archive->locations[location->parent].name);
	g_autofree char *prefix = g_strconcat(parent, " / ", NULL);

	/* The parent's name stands beside it already. */
	if (*parent && strstr(name, prefix))
		return g_strdup(strstr(name, prefix) + strlen(prefix));
	return g_strdup(*name ? name : weft_names_location(grower->names, index));
}

/* A process with one thread is one row, but a host with one rank keeps its name in sight. */
static bool is_one_row(const struct grower *grower, uint32_t location)
{
	const struct place *place = &grower->places[location];

	return place->lanes == 1 &&
	       (place->own_lane != WEFT_NONE ||
		grower->archive->locations[location].kind == WEFT_LOCATION_PROCESS);
}

static uint32_t add_location(struct grower *grower, uint32_t parent, uint32_t location)
{
	const struct weft_archive *archive = grower->archive;
	const struct place *place = &grower->places[location];
	g_autofree char *name = name_location(grower, location);

	if (is_one_row(grower, location))
		return add_node(grower, parent, name, grower->lanes->items[place->any_lane]);

	uint32_t node = add_node(grower, parent, name,
				 (struct weft_lane){location, WEFT_NONE, WEFT_NONE, NULL});

	node_at(grower, node)->folded =
		archive->counts[WEFT_TRACKS] == 0 && archive->overview->events == 0 &&
		place->lanes > MOST_UNFOLDED_BLANKS && place->lanes < grower->lanes->count;
	for (uint32_t i = place->own_lane; i != WEFT_NONE; i = grower->next_lane[i]) {
		struct weft_lane lane = grower->lanes->items[i];
		weft_text own = lane.track == WEFT_NONE ? 0 : archive->tracks[lane.track].name;

		add_node(grower, node, own ? weft_archive_text(archive, own) : name, lane);
	}
	return node;
}

/* Groups that hold everything tell nothing apart, so only the innermost of them is kept. */
static uint32_t find_first_root(const struct grower *grower)
{
	const struct place *places = grower->places;
	const struct place *all = &places[grower->archive->counts[WEFT_LOCATIONS]];
	uint32_t root = all->first_child;

	while (root != WEFT_NONE && grower->archive->locations[root].kind == WEFT_LOCATION_GROUP &&
	       places[root].first_child != WEFT_NONE &&
	       places[places[root].first_child].lanes == all->lanes)
		root = places[root].first_child;
	return root;
}

/* Without recursion, since a file decides how deep the tree is. */
static void add_locations(struct grower *grower)
{
	uint32_t parent = WEFT_NONE;

	for (uint32_t location = find_first_root(grower); location != WEFT_NONE;) {
		uint32_t node = add_location(grower, parent, location);

		if (!is_one_row(grower, location) &&
		    grower->places[location].first_child != WEFT_NONE) {
			parent = node;
			location = grower->places[location].first_child;
			continue;
		}
		for (; grower->places[location].next_sibling == WEFT_NONE && parent != WEFT_NONE;
		     parent = node_at(grower, parent)->parent)
			location = grower->archive->locations[location].parent;
		location = grower->places[location].next_sibling;
	}
}

static int compare_series(const void *first, const void *second, void *context)
{
	const struct grower *grower = context;
	const struct weft_series *series = grower->archive->series;

	return strverscmp(
		weft_names_location(grower->names, series[*(const uint32_t *)first].location),
		weft_names_location(grower->names, series[*(const uint32_t *)second].location));
}

static void add_counter(struct grower *grower, uint32_t first, uint32_t count)
{
	const struct weft_archive *archive = grower->archive;
	const char *key =
		weft_archive_text(archive, archive->keys[archive->series[first].key].name);
	g_autoptr(GArray) order = g_array_new(FALSE, FALSE, sizeof(uint32_t));
	uint32_t parent = WEFT_NONE;

	for (uint32_t i = first; i < first + count; i++)
		g_array_append_val(order, i);
	g_array_sort_with_data(order, compare_series, grower);
	if (count > 1) {
		parent = add_node(grower, WEFT_NONE, key,
				  (struct weft_lane){WEFT_NONE, WEFT_NONE, WEFT_NONE, NULL});
		node_at(grower, parent)->folded = count > MOST_UNFOLDED_SERIES;
	}
	for (uint32_t i = 0; i < count; i++) {
		uint32_t series = g_array_index(order, uint32_t, i);
		uint32_t location = archive->series[series].location;
		const char *name = weft_names_location(grower->names, location);
		g_autofree char *label = g_strdup_printf("%s / %s", key, name);

		add_node(grower, parent, count > 1 ? name : label,
			 (struct weft_lane){location, WEFT_NONE, series, label});
	}
}

static void add_counters(struct grower *grower)
{
	const struct weft_series *series = grower->archive->series;
	uint32_t count = grower->archive->counts[WEFT_SERIES];

	for (uint32_t first = 0, end = 0; first < count; first = end) {
		while (end < count && series[end].key == series[first].key)
			end++;
		add_counter(grower, first, end - first);
	}
}

struct weft_tree *weft_tree_new(const struct weft_archive *archive, const struct weft_names *names)
{
	struct weft_lanes *lanes = weft_lanes_with_peers(archive);
	g_autofree struct place *places = g_new(struct place, archive->counts[WEFT_LOCATIONS] + 1);
	g_autofree uint32_t *next_lane = g_new(uint32_t, lanes->count);
	struct grower grower = {archive,
				lanes,
				names,
				places,
				next_lane,
				g_array_new(FALSE, FALSE, sizeof(struct weft_node)),
				g_string_chunk_new(4096)};
	struct weft_tree *tree = g_new(struct weft_tree, 1);

	survey(&grower);
	/* Without states, the counters are what there is to see. */
	if (archive->counts[WEFT_TRACKS] == 0)
		add_counters(&grower);
	add_locations(&grower);
	if (archive->counts[WEFT_TRACKS] > 0)
		add_counters(&grower);
	*tree = (struct weft_tree){archive, names, NULL, grower.nodes->len, grower.texts};
	tree->nodes = (void *)g_array_free(grower.nodes, FALSE);
	for (uint32_t i = tree->count; i-- > 0;) {
		const struct weft_node *node = &tree->nodes[i];

		if (node->parent != WEFT_NONE)
			tree->nodes[node->parent].end =
				MAX(tree->nodes[node->parent].end, node->end);
	}
	weft_lanes_free(lanes);
	return tree;
}
