#include "timeline/layout/view.h"

#include "analysis/window/traffic.h"
#include "archive/cursor.h"
#include "archive/indices.h"

/* What ordering and naming need to know of each location. */
struct node {
	uint32_t tracks, children;
	uint32_t subtree;    /* locations, itself included */
	uint32_t position;   /* in a depth-first walk */
	uint32_t next_child; /* the position that its next child takes */
};

struct tree {
	const struct weft_archive *archive;
	struct node *nodes;
};

static struct node *survey(const struct weft_archive *archive)
{
	uint32_t count = archive->counts[WEFT_LOCATIONS];
	struct node *nodes = g_new0(struct node, count + 1);
	uint32_t next_root = 0;

	for (uint32_t i = 0; i < archive->counts[WEFT_TRACKS]; i++)
		nodes[archive->tracks[i].location].tracks++;
	for (uint32_t i = count; i-- > 0;) {
		uint32_t parent = archive->locations[i].parent;

		nodes[i].subtree++;
		if (parent != WEFT_NONE) {
			nodes[parent].subtree += nodes[i].subtree;
			nodes[parent].children++;
		}
	}
	for (uint32_t i = 0; i < count; i++) {
		uint32_t parent = archive->locations[i].parent;
		uint32_t *next = parent == WEFT_NONE ? &next_root : &nodes[parent].next_child;

		nodes[i].position = *next;
		nodes[i].next_child = *next + 1;
		*next += nodes[i].subtree;
	}
	return nodes;
}

static bool needs_bare_lane(const struct tree *tree, uint32_t index)
{
	const struct weft_archive *archive = tree->archive;
	uint32_t kind = archive->locations[index].kind;

	if (tree->nodes[index].tracks)
		return false;
	if (weft_cursor_cost(archive, WEFT_EVENTS, index, WEFT_EARLIEST, WEFT_LATEST))
		return true;
	return !tree->nodes[index].children &&
	       (kind == WEFT_LOCATION_PROCESS || kind == WEFT_LOCATION_THREAD ||
		!archive->counts[WEFT_TRACKS]);
}

static int compare_lanes(const void *first, const void *second, void *context)
{
	const struct tree *tree = context;
	const struct weft_lane *lanes[] = {first, second};
	uint32_t keys[2][5];

	for (int i = 0; i < 2; i++) {
		const struct weft_location *location =
			&tree->archive->locations[lanes[i]->location];
		bool ranked = location->rank != WEFT_NONE;

		keys[i][0] = ranked ? location->job : WEFT_NONE;
		keys[i][1] = location->rank;
		keys[i][2] = ranked && location->thread != WEFT_NONE ? location->thread + 1 : 0;
		keys[i][3] = tree->nodes[lanes[i]->location].position;
		keys[i][4] = lanes[i]->track;
	}
	for (size_t key = 0; key < G_N_ELEMENTS(keys[0]); key++)
		if (keys[0][key] != keys[1][key])
			return keys[0][key] < keys[1][key] ? -1 : 1;
	return 0;
}

static const char *name_of(const struct weft_archive *archive, uint32_t location)
{
	return weft_archive_text(archive, archive->locations[location].name);
}

/* The names that more than one location has. */
static GHashTable *find_shared_names(const struct weft_archive *archive)
{
	g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
	GHashTable *shared = g_hash_table_new(g_str_hash, g_str_equal);

	for (uint32_t i = 0; i < archive->counts[WEFT_LOCATIONS]; i++)
		if (!g_hash_table_add(seen, (char *)name_of(archive, i)))
			g_hash_table_add(shared, (char *)name_of(archive, i));
	return shared;
}

static char *make_label(const struct tree *tree, const struct weft_lane *lane, GHashTable *shared)
{
	const struct weft_archive *archive = tree->archive;
	const struct weft_location *location = &archive->locations[lane->location];
	const char *name = name_of(archive, lane->location);
	bool has_parent = location->parent != WEFT_NONE;
	bool is_thread = location->kind == WEFT_LOCATION_THREAD;
	GString *label = g_string_new(NULL);

	if (location->rank != WEFT_NONE) {
		if (location->job && location->job != WEFT_NONE)
			g_string_append_printf(label, "job %u ", location->job);
		g_string_append_printf(label, "rank %u", location->rank);
		if (is_thread && has_parent && tree->nodes[location->parent].children > 1)
			g_string_append_printf(label, " / thread %u", location->thread);
		else if (location->kind == WEFT_LOCATION_GROUP)
			g_string_append_printf(label, " / %s", name);
	} else if (is_thread && has_parent && tree->nodes[location->parent].children == 1) {
		g_string_append(label, name_of(archive, location->parent));
	} else {
		if (has_parent && (is_thread || g_hash_table_contains(shared, name)))
			g_string_append_printf(label, "%s / ", name_of(archive, location->parent));
		if (is_thread && !*name)
			g_string_append_printf(label, "thread %u", location->thread);
		g_string_append(label, name);
	}
	if (tree->nodes[lane->location].tracks > 1)
		g_string_append_printf(
			label, " / %s",
			weft_archive_text(archive, archive->tracks[lane->track].name));
	return g_string_free(label, FALSE);
}

void weft_lanes_index(struct weft_lanes *lanes, const struct weft_archive *archive)
{
	uint32_t count = archive->counts[WEFT_LOCATIONS];
	uint32_t *first = weft_indices_new(count);

	for (uint32_t i = lanes->count; i-- > 0;)
		if (lanes->items[i].series == WEFT_NONE)
			first[lanes->items[i].location] = i;
	for (uint32_t i = count; i-- > 0;) {
		uint32_t parent = archive->locations[i].parent;

		if (parent == WEFT_NONE)
			continue;
		if (first[parent] == WEFT_NONE || lanes->items[first[parent]].location != parent)
			first[parent] = MIN(first[parent], first[i]);
	}
	lanes->of_location = first;
}

/* `more` is NULL, or marks further locations that are to have a lane. */
static struct weft_lanes *list_lanes(const struct weft_archive *archive,
				     const struct weft_ranks *ranks, const bool *more)
{
	g_autofree struct node *nodes = survey(archive);
	g_autoptr(GHashTable) shared = find_shared_names(archive);
	struct tree tree = {archive, nodes};
	GArray *items = g_array_new(FALSE, FALSE, sizeof(struct weft_lane));
	struct weft_lanes *lanes = g_new(struct weft_lanes, 1);

	for (uint32_t i = 0; i < archive->counts[WEFT_TRACKS]; i++) {
		struct weft_lane lane = {archive->tracks[i].location, i, WEFT_NONE, NULL};

		if (weft_ranks_contain(ranks, archive->locations[lane.location].rank))
			g_array_append_val(items, lane);
	}
	for (uint32_t i = 0; i < archive->counts[WEFT_LOCATIONS]; i++) {
		struct weft_lane lane = {i, WEFT_NONE, WEFT_NONE, NULL};

		if ((needs_bare_lane(&tree, i) || (more && more[i])) &&
		    weft_ranks_contain(ranks, archive->locations[i].rank))
			g_array_append_val(items, lane);
	}
	g_array_sort_with_data(items, compare_lanes, &tree);
	lanes->count = items->len;
	lanes->items = (void *)g_array_free(items, FALSE);
	for (uint32_t i = 0; i < lanes->count; i++)
		lanes->items[i].label = make_label(&tree, &lanes->items[i], shared);
	weft_lanes_index(lanes, archive);
	return lanes;
}

struct weft_lanes *weft_lanes_new(const struct weft_archive *archive,
				  const struct weft_ranks *ranks)
{
	return list_lanes(archive, ranks, NULL);
}

struct weft_lanes *weft_lanes_with_peers(const struct weft_archive *archive)
{
	struct weft_lanes *lanes = weft_lanes_new(archive, NULL);
	uint32_t count = archive->counts[WEFT_LOCATIONS];
	g_autofree uint32_t *groups = g_new(uint32_t, count);
	g_autofree bool *peers = g_new0(bool, count + 1);
	struct weft_scope all = {
		archive, archive->overview->start, archive->overview->end, groups, count + 1, NULL};
	bool any_left_out = false;

	for (uint32_t i = 0; i < count; i++) {
		groups[i] = lanes->of_location[i] == WEFT_NONE ? i : count;
		any_left_out |= groups[i] == i;
	}

	/* Damage is reported when the messages are drawn. */
	g_autoptr(GArray) flows =
		any_left_out ? weft_window_traffic_read(&all, (int64_t[WEFT_BUCKETS]){0}, NULL)
			     : NULL;

	if (!flows)
		return lanes;
	for (guint i = 0; i < flows->len; i++) {
		const struct weft_flow *flow = &g_array_index(flows, struct weft_flow, i);

		/* SimGrid describes its whole network by links that take no time. */
		peers[flow->sender] |= flow->ns != 0;
		peers[flow->receiver] |= flow->ns != 0;
	}
	weft_lanes_free(lanes);
	return list_lanes(archive, NULL, peers);
}

void weft_lanes_free(struct weft_lanes *lanes)
{
	if (!lanes)
		return;
	for (uint32_t i = 0; i < lanes->count; i++)
		g_free(lanes->items[i].label);
	g_free(lanes->items);
	g_free(lanes->of_location);
	g_free(lanes);
}
