/* A communicator has one or two groups, whose members are places in the world of their paradigm. */
#include "formats/otf2/reader/trace.h"

enum {
	MOST_RANGES = 1 << 24
};

/* The first location of a process stands for the process, and any later one for itself. */
static void resolve_world(const struct weft_otf2_trace *trace, struct weft_otf2_group *world)
{
	g_autofree bool *stood_for = g_new0(bool, trace->location_count + 1);

	for (uint64_t *member = world->members; member < world->members + world->count; member++) {
		const struct weft_otf2_container *row =
			weft_otf2_find(trace, WEFT_OTF2_LOCATIONS, *member);

		*member = WEFT_NONE;
		if (row && row->location != WEFT_NONE) {
			*member = stood_for[row->process] ? row->location : row->process;
			stood_for[row->process] = true;
		}
	}
}

static uint32_t location_at(const struct weft_otf2_trace *trace,
			    const struct weft_otf2_group *group, uint64_t place)
{
	const struct weft_otf2_group *world =
		weft_otf2_find(trace, WEFT_OTF2_WORLDS, group->paradigm);

	return world && place < world->count ? world->members[place] : WEFT_NONE;
}

uint32_t weft_otf2_peer_in(const struct weft_otf2_trace *trace, const struct weft_otf2_group *group,
			   uint32_t peer)
{
	if (group->flags & OTF2_GROUP_FLAG_GLOBAL_MEMBERS)
		return weft_otf2_rank_in(group, location_at(trace, group, peer));
	return peer < group->count ? peer : WEFT_NONE;
}

static void add_member(struct weft_otf2_group *group, uint32_t rank, uint32_t location)
{
	GArray *ranges = group->ranges;
	struct weft_member_range *last =
		ranges->len ? &g_array_index(ranges, struct weft_member_range, ranges->len - 1)
			    : NULL;

	g_hash_table_insert(group->ranks, GUINT_TO_POINTER(location), GUINT_TO_POINTER(rank + 1));
	if (last && last->rank + last->count == rank) {
		if (last->count == 1)
			last->stride = (int32_t)(location - last->location);
		if (last->location + last->count * (uint32_t)last->stride == location) {
			last->count++;
			return;
		}
	}
	g_array_append_vals(
		ranges, &(struct weft_member_range){.rank = rank, .count = 1, .location = location},
		1);
}

/* Many communicators share a group, so its ranges are found once. */
static void resolve_group(const struct weft_otf2_trace *trace, struct weft_otf2_group *group)
{
	if (group->ranks)
		return;
	group->ranks = g_hash_table_new(NULL, NULL);
	group->ranges = g_array_new(FALSE, FALSE, sizeof(struct weft_member_range));
	for (uint32_t rank = 0; rank < group->count; rank++) {
		uint32_t location = location_at(trace, group, group->members[rank]);

		if (location != WEFT_NONE)
			add_member(group, rank, location);
	}
}

/* Teams of threads are communicators too. */
static bool is_for_messages(const struct weft_otf2_group *group)
{
	return group && group->type == OTF2_GROUP_TYPE_COMM_GROUP &&
	       group->paradigm != OTF2_PARADIGM_OPENMP && group->paradigm != OTF2_PARADIGM_PTHREAD;
}

static void add_communicator(struct weft_otf2_trace *trace, struct weft_otf2_communicator *row)
{
	struct weft_communicator communicator = {
		.name = weft_builder_text(trace->builder, row->name), .parent = WEFT_NONE};
	const struct weft_otf2_communicator *parent =
		weft_otf2_find(trace, WEFT_OTF2_COMMUNICATORS, row->parent);

	if (parent)
		communicator.parent = parent->index;
	row->index = weft_builder_count(trace->builder, WEFT_COMMUNICATORS);
	for (int side = 0; side < 2 && row->groups[side]; side++) {
		struct weft_otf2_group *group = row->groups[side];

		resolve_group(trace, group);
		communicator.sizes[side] = group->count;
		for (guint i = 0; i < group->ranges->len; i++) {
			struct weft_member_range range =
				g_array_index(group->ranges, struct weft_member_range, i);

			range.communicator = row->index;
			range.side = side;
			weft_builder_add(trace->builder, WEFT_MEMBER_RANGES, &range);
		}
	}
	weft_builder_add(trace->builder, WEFT_COMMUNICATORS, &communicator);
}

bool weft_otf2_communicators_add(struct weft_otf2_trace *trace, GError **error)
{
	WEFT_OTF2_EACH(struct weft_otf2_group, world, trace, WEFT_OTF2_WORLDS)
		resolve_world(trace, world);
	WEFT_OTF2_EACH(struct weft_otf2_communicator, row, trace, WEFT_OTF2_COMMUNICATORS) {
		for (int side = 0; side < 2; side++)
			row->groups[side] =
				weft_otf2_find(trace, WEFT_OTF2_GROUPS, row->group_ids[side]);
		if (!is_for_messages(row->groups[0]) ||
		    (row->groups[1] && !is_for_messages(row->groups[1])))
			continue;
		/* Weft names only the group that it makes up for links. */
		if (trace->is_wefts && row->groups[0]->name[0])
			continue;
		add_communicator(trace, row);
		if (weft_builder_count(trace->builder, WEFT_MEMBER_RANGES) > MOST_RANGES)
			return weft_fail(error,
					 "%s: the communicators have more than %d runs of members",
					 trace->path, MOST_RANGES);
	}
	return true;
}
