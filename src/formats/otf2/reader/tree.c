/* Turns system tree nodes, location groups and locations into Weft's locations and tracks. */
#include "formats/otf2/reader/trace.h"

#include "archive/order.h"

#define EACH(row, table) WEFT_OTF2_EACH(struct weft_otf2_container, row, trace, table)
#define EACH_TABLE(table)                                                                          \
	for (enum weft_otf2_table table = WEFT_OTF2_NODES; (table) <= WEFT_OTF2_LOCATIONS;         \
	     (table)++)

static struct weft_otf2_container *group_of(const struct weft_otf2_trace *trace,
					    const struct weft_otf2_container *location)
{
	return weft_otf2_find(trace, WEFT_OTF2_LOCATION_GROUPS, location->parent);
}

/* It has no life until it is stretched. */
static void add(struct weft_otf2_trace *trace, struct weft_otf2_container *row,
		const struct weft_otf2_container *parent, enum weft_location_kind kind,
		const char *type, uint32_t thread)
{
	row->location = weft_builder_add(
		trace->builder, WEFT_LOCATIONS,
		&(struct weft_location){.start = INT64_MAX,
					.end = INT64_MIN,
					.parent = parent ? parent->location : WEFT_NONE,
					.kind = kind,
					.name = weft_builder_text(trace->builder, row->name),
					.type = weft_builder_text(trace->builder, type),
					.rank = row->rank,
					.thread = thread});
}

/* A node that is its own ancestor becomes a root. */
static void add_nodes(struct weft_otf2_trace *trace)
{
	g_autoptr(GPtrArray) path = g_ptr_array_new();
	uint32_t hosts = 0;

	EACH(group, WEFT_OTF2_LOCATION_GROUPS) {
		struct weft_otf2_container *node =
			weft_otf2_find(trace, WEFT_OTF2_NODES, group->parent);

		if (node)
			hosts += node->children++ == 0;
	}
	/* The producer has aligned the clocks, and does not say how well. */
	if (hosts > 1)
		trace->import->facts.clock_error_ns = -1;
	EACH(first, WEFT_OTF2_NODES) {
		struct weft_otf2_container *above = first;

		for (; above && !above->is_met;
		     above = weft_otf2_find(trace, WEFT_OTF2_NODES, above->parent)) {
			above->is_met = true;
			g_ptr_array_add(path, above);
		}
		while (path->len > 0) {
			struct weft_otf2_container *node =
				g_ptr_array_remove_index(path, path->len - 1);

			add(trace, node, above,
			    node->children ? WEFT_LOCATION_HOST : WEFT_LOCATION_GROUP, node->class,
			    WEFT_NONE);
			above = node;
		}
	}
}

/* A later location of a process that has a rank already is a rank of its own. */
static void find_ranks(struct weft_otf2_trace *trace)
{
	const struct weft_otf2_group *world =
		weft_otf2_find(trace, WEFT_OTF2_WORLDS, OTF2_PARADIGM_MPI);

	for (uint32_t rank = 0; world && rank < world->count; rank++) {
		struct weft_otf2_container *location =
			weft_otf2_find(trace, WEFT_OTF2_LOCATIONS, world->members[rank]);
		struct weft_otf2_container *group = location ? group_of(trace, location) : NULL;

		if (location)
			location->rank = MIN(location->rank, rank);
		if (group)
			group->rank = MIN(group->rank, rank);
	}
}

/* The process for which an accelerator's group works, or else the group itself. */
static struct weft_otf2_container *owner_of(const struct weft_otf2_trace *trace,
					    struct weft_otf2_container *group)
{
	struct weft_otf2_container *creator =
		group && group->type == OTF2_LOCATION_GROUP_TYPE_ACCELERATOR
			? weft_otf2_find(trace, WEFT_OTF2_LOCATION_GROUPS, group->creator)
			: NULL;

	return creator && creator->type != OTF2_LOCATION_GROUP_TYPE_ACCELERATOR ? creator : group;
}

static void add_group(struct weft_otf2_trace *trace, struct weft_otf2_container *group)
{
	if (!group || group->location != WEFT_NONE)
		return;

	struct weft_otf2_container *owner = owner_of(trace, group);

	if (owner == group) {
		add(trace, group, weft_otf2_find(trace, WEFT_OTF2_NODES, group->parent),
		    WEFT_LOCATION_PROCESS, "process", WEFT_NONE);
		return;
	}
	add_group(trace, owner);
	group->rank = owner->rank;
	add(trace, group, owner, WEFT_LOCATION_GROUP, "accelerator", WEFT_NONE);
}

/* By process, and there the threads first. */
static int compare_locations(const void *first, const void *second, void *trace)
{
	const struct weft_otf2_container *a = *(void *const *)first, *b = *(void *const *)second;
	const struct weft_otf2_container *x = owner_of(trace, group_of(trace, a));
	const struct weft_otf2_container *y = owner_of(trace, group_of(trace, b));

	if (!x || !y)
		return WEFT_ORDER(!x, !y);
	return weft_then(weft_then(WEFT_ORDER(x->rank, y->rank), WEFT_ORDER(x->id, y->id)),
			 weft_then(WEFT_ORDER(a->type, b->type), WEFT_ORDER(a->id, b->id)));
}

static void add_foreign(struct weft_otf2_trace *trace)
{
	add_nodes(trace);
	find_ranks(trace);
	g_ptr_array_sort_with_data(trace->rows[WEFT_OTF2_LOCATIONS], compare_locations, trace);
	EACH(location, WEFT_OTF2_LOCATIONS) {
		struct weft_otf2_container *group = group_of(trace, location);
		struct weft_otf2_container *owner = owner_of(trace, group);
		bool is_stream = location->type == OTF2_LOCATION_TYPE_ACCELERATOR_STREAM;

		add_group(trace, group);
		if (owner && location->rank == WEFT_NONE)
			location->rank = owner->rank;
		if (location->type == OTF2_LOCATION_TYPE_METRIC)
			add(trace, location, group, WEFT_LOCATION_GROUP, "metrics", WEFT_NONE);
		else
			add(trace, location, group, WEFT_LOCATION_THREAD,
			    is_stream ? "accelerator stream" : "thread",
			    owner ? owner->threads++ : 0);
		location->track_name = location->events.has_calls ? "" : NULL;
	}
	EACH(group, WEFT_OTF2_LOCATION_GROUPS)
		add_group(trace, group);
}

struct described {
	struct weft_location location;
	const char *name, *type;
};

static bool gather_described(struct weft_otf2_trace *trace, struct described *all, uint32_t most,
			     uint32_t *count)
{
	EACH_TABLE(table) {
		EACH(row, table) {
			struct described one = {.name = row->name};

			if (!row->described && row->events.records > 0)
				return false;
			if (!row->described)
				continue;
			if (!weft_otf2_location_parse(row->described, &row->location, &one.location,
						      &one.type) ||
			    row->location >= most || one.location.start < -WEFT_FURTHEST_TIME ||
			    one.location.end > WEFT_FURTHEST_TIME)
				return false;
			if (!all[row->location].name)
				all[row->location] = one;
			*count = MAX(*count, row->location + 1);
		}
	}
	for (uint32_t i = 0; i < *count; i++)
		if (!all[i].name)
			return false;
	return true;
}

/* Weft's own archives describe each of its locations. Fails if a tool has changed them since. */
static bool add_described(struct weft_otf2_trace *trace)
{
	uint32_t most = 0, count = 0;

	EACH_TABLE(table)
		most += trace->rows[table]->len;

	g_autofree struct described *all = g_new0(struct described, most + 1);

	if (!gather_described(trace, all, most, &count))
		return false;
	for (struct described *one = all; one < all + count; one++) {
		one->location.name = weft_builder_text(trace->builder, one->name);
		one->location.type = weft_builder_text(trace->builder, one->type);
		weft_builder_add(trace->builder, WEFT_LOCATIONS, &one->location);
	}
	return true;
}

static void forget_locations(struct weft_otf2_trace *trace)
{
	EACH_TABLE(table) {
		EACH(row, table)
			row->location = row->rank = row->process = row->track = WEFT_NONE;
	}
}

static uint32_t process_of(struct weft_builder *builder, uint32_t index)
{
	struct weft_location location, parent = {0};

	weft_builder_get(builder, WEFT_LOCATIONS, index, &location);
	if (location.kind == WEFT_LOCATION_THREAD && location.parent != WEFT_NONE)
		weft_builder_get(builder, WEFT_LOCATIONS, location.parent, &parent);
	return parent.kind == WEFT_LOCATION_PROCESS ? location.parent : index;
}

void weft_otf2_tree_build(struct weft_otf2_trace *trace)
{
	forget_locations(trace);
	trace->is_wefts = trace->is_wefts && add_described(trace);
	if (!trace->is_wefts) {
		forget_locations(trace);
		add_foreign(trace);
	}
	trace->location_count = weft_builder_count(trace->builder, WEFT_LOCATIONS);

	g_autofree bool *has_track = g_new0(bool, trace->location_count + 1);

	EACH(row, WEFT_OTF2_LOCATIONS) {
		struct weft_otf2_container *group = group_of(trace, row);

		if (row->location == WEFT_NONE)
			continue;
		if (group)
			group->window_users += row->events.has_windows;
		row->process = process_of(trace->builder, row->location);
		if (!row->track_name && !row->events.has_calls)
			continue;
		row->track = weft_builder_add(
			trace->builder, WEFT_TRACKS,
			&(struct weft_track){
				.location = row->location,
				.name = weft_builder_text(trace->builder, row->track_name)});
		row->has_first_track = !has_track[row->location];
		has_track[row->location] = true;
	}
}

/* A location without records gets a life of no length, at the start of the one around it. */
void weft_otf2_tree_finish(struct weft_otf2_trace *trace)
{
	struct weft_location location, parent;
	int64_t first = INT64_MAX;

	for (uint32_t i = 0; i < trace->location_count; i++) {
		weft_builder_get(trace->builder, WEFT_LOCATIONS, i, &location);
		first = MIN(first, location.start);
	}
	for (uint32_t i = 0; i < trace->location_count; i++) {
		weft_builder_get(trace->builder, WEFT_LOCATIONS, i, &location);
		if (location.start <= location.end)
			continue;
		parent.start = first == INT64_MAX ? 0 : first;
		if (location.parent != WEFT_NONE)
			weft_builder_get(trace->builder, WEFT_LOCATIONS, location.parent, &parent);
		location.start = location.end = parent.start;
		weft_builder_set(trace->builder, WEFT_LOCATIONS, i, &location);
	}
}
