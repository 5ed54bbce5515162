#include "formats/clog2/roster.h"

#include "formats/kit/format.h"

#include <string.h>

static void free_group(void *pointer)
{
	struct weft_clog2_group *group = pointer;

	g_hash_table_unref(group->members);
	g_clear_pointer(&group->bridges, g_hash_table_unref);
	g_free(group);
}

static void free_bridge(void *pointer)
{
	struct weft_clog2_bridge *bridge = pointer;

	g_hash_table_unref(bridge->members[0]);
	g_hash_table_unref(bridge->members[1]);
	g_free(bridge);
}

static void free_process(void *process)
{
	g_hash_table_unref(((struct weft_clog2_process *)process)->threads);
	g_free(process);
}

static void free_thread(void *pointer)
{
	struct weft_clog2_thread *thread = pointer;

	g_clear_pointer(&thread->open, g_array_unref);
	g_free(thread);
}

struct weft_clog2_roster *weft_clog2_roster_new(struct weft_clog2_scan *scan)
{
	struct weft_clog2_roster *roster = g_new0(struct weft_clog2_roster, 1);

	roster->scan = scan;
	roster->groups = g_hash_table_new(NULL, NULL);
	roster->group_list = g_ptr_array_new_with_free_func(free_group);
	roster->bridges = g_ptr_array_new_with_free_func(free_bridge);
	roster->processes = g_ptr_array_new_with_free_func(free_process);
	roster->threads = g_ptr_array_new_with_free_func(free_thread);
	return roster;
}

void weft_clog2_roster_free(struct weft_clog2_roster *roster)
{
	g_hash_table_unref(roster->groups);
	g_ptr_array_unref(roster->group_list);
	g_ptr_array_unref(roster->bridges);
	g_ptr_array_unref(roster->processes);
	g_ptr_array_unref(roster->threads);
	g_free(roster);
}

static bool is_rank(int32_t rank)
{
	return (uint32_t)rank < WEFT_MOST_LOCATIONS;
}

static bool has_room(struct weft_clog2_roster *roster)
{
	/* A process may bring a host with it. */
	return 2 * roster->processes->len + roster->threads->len + 2 <= WEFT_MOST_LOCATIONS ||
	       weft_window_fail(&roster->scan->window, roster->scan->offset,
				"there are more than %d locations", WEFT_MOST_LOCATIONS);
}

static struct weft_clog2_group *group_for(struct weft_clog2_roster *roster, int32_t id,
					  enum weft_clog2_action action,
					  struct weft_clog2_group *parent)
{
	struct weft_clog2_group *group = g_hash_table_lookup(roster->groups, GINT_TO_POINTER(id));

	if (!group) {
		group = g_new(struct weft_clog2_group, 1);
		*group = (struct weft_clog2_group){
			.id = id,
			.action = action,
			.job = action == WEFT_CLOG2_WORLD ? roster->jobs++ : 0,
			.communicator = WEFT_NONE,
			.members = g_hash_table_new_full(NULL, NULL, NULL, g_free),
			.parent = parent};
		g_hash_table_insert(roster->groups, GINT_TO_POINTER(id), group);
		g_ptr_array_add(roster->group_list, group);
	}
	return group;
}

/* In a world, a NULL `process` stands for a new one. */
static struct weft_clog2_member *member_for(struct weft_clog2_roster *roster,
					    struct weft_clog2_group *group, int32_t rank,
					    struct weft_clog2_process *process, double time)
{
	struct weft_clog2_member *member =
		g_hash_table_lookup(group->members, GINT_TO_POINTER(rank));

	if (member || !is_rank(rank))
		return member;
	if (!process) {
		if (group->action != WEFT_CLOG2_WORLD || !has_room(roster))
			return NULL;
		process = g_new(struct weft_clog2_process, 1);
		*process = (struct weft_clog2_process){.job = group->job,
						       .rank = (uint32_t)rank,
						       .start = time,
						       .threads = g_hash_table_new(NULL, NULL)};
		g_ptr_array_add(roster->processes, process);
	}
	member = g_new(struct weft_clog2_member, 1);
	*member = (struct weft_clog2_member){process, (uint32_t)rank, .bridged_at = UINT64_MAX};
	g_hash_table_insert(group->members, GINT_TO_POINTER(rank), member);
	group->size = MAX(group->size, member->rank + 1);
	return member;
}

/* The id 0 is the world, even in a log that does not say so. */
static struct weft_clog2_member *sender_of(struct weft_clog2_roster *roster,
					   const struct weft_clog2_header *header,
					   struct weft_clog2_group **group)
{
	*group = header->communicator == 0
			 ? group_for(roster, 0, WEFT_CLOG2_WORLD, NULL)
			 : g_hash_table_lookup(roster->groups,
					       GINT_TO_POINTER(header->communicator));
	return *group ? member_for(roster, *group, header->rank, NULL, header->time) : NULL;
}

static struct weft_clog2_bridge *bridge_between(const struct weft_clog2_group *own,
						const struct weft_clog2_group *peer)
{
	return own->bridges ? g_hash_table_lookup(own->bridges, peer) : NULL;
}

static void join_bridge(struct weft_clog2_roster *roster, struct weft_clog2_process *process,
			struct weft_clog2_group *remote, struct weft_clog2_group *parent)
{
	struct weft_clog2_group *local = process->local_group;
	struct weft_clog2_bridge *bridge = bridge_between(local, remote);
	int side = local->id > remote->id;

	if (!bridge) {
		bridge = g_new0(struct weft_clog2_bridge, 1);
		bridge->sides[side] = local;
		bridge->sides[!side] = remote;
		bridge->parent = parent;
		for (int i = 0; i < 2; i++) {
			struct weft_clog2_group *group = bridge->sides[i];

			if (!group->bridges)
				group->bridges = g_hash_table_new(NULL, NULL);
			g_hash_table_insert(group->bridges, bridge->sides[!i], bridge);
			group->last_bridge = bridge;
			bridge->members[i] = g_hash_table_new(NULL, NULL);
		}
		g_ptr_array_add(roster->bridges, bridge);
	}
	g_hash_table_add(bridge->members[side], process->local_member);
	process->local_member->bridged_at =
		MIN(process->local_member->bridged_at, roster->scan->offset);
	process->inter->local = local;
	process->inter->remote = remote;
}

void weft_clog2_enrol(struct weft_clog2_roster *roster, const struct weft_clog2_record *record)
{
	enum weft_clog2_action action = record->communicator.action;
	struct weft_clog2_group *parent, *group;

	if (action == WEFT_CLOG2_FREE || record->communicator.id == WEFT_CLOG2_NULL_COMMUNICATOR)
		return;
	if (action == WEFT_CLOG2_WORLD) {
		member_for(roster, group_for(roster, record->communicator.id, action, NULL),
			   record->communicator.rank, NULL, record->header.time);
		return;
	}

	struct weft_clog2_member *member = sender_of(roster, &record->header, &parent);
	struct weft_clog2_process *process = member ? member->process : NULL;

	if (!process)
		return;
	group = group_for(roster, record->communicator.id, action, parent);
	if (action == WEFT_CLOG2_REMOTE_GROUP) {
		if (process->inter && process->local_member && process->local_group != group)
			join_bridge(roster, process, group, parent);
		return;
	}
	member = member_for(roster, group, record->communicator.rank, process, 0);
	if (action == WEFT_CLOG2_SELF)
		memcpy(process->host, record->communicator.uuid.host, sizeof process->host - 1);
	if (action == WEFT_CLOG2_INTER)
		process->inter = group;
	/* The other side may have named it first. */
	if (action == WEFT_CLOG2_INTRA && group->action == WEFT_CLOG2_REMOTE_GROUP)
		group->action = action;
	process->local_group = group;
	process->local_member = action == WEFT_CLOG2_LOCAL_GROUP ? member : NULL;
}

const struct weft_clog2_seat *weft_clog2_find_seat(struct weft_clog2_roster *roster,
						   const struct weft_clog2_header *header,
						   struct weft_clog2_seat *seat)
{
	struct weft_clog2_group *group;
	struct weft_clog2_member *member = sender_of(roster, header, &group);

	if (!member || header->thread < 0)
		return NULL;

	GHashTable *threads = member->process->threads;
	struct weft_clog2_thread *thread =
		g_hash_table_lookup(threads, GINT_TO_POINTER(header->thread));

	if (!thread) {
		if (!has_room(roster))
			return NULL;
		thread = g_new(struct weft_clog2_thread, 1);
		*thread = (struct weft_clog2_thread){.process = member->process,
						     .number = (uint32_t)header->thread};
		g_hash_table_insert(threads, GINT_TO_POINTER(header->thread), thread);
		g_ptr_array_add(roster->threads, thread);
	}
	*seat = (struct weft_clog2_seat){
		header->communicator, header->rank, header->thread, group, member, thread};
	return seat;
}

bool weft_clog2_route(const struct weft_clog2_roster *roster, const struct weft_clog2_seat *seat,
		      const struct weft_clog2_record *message, struct weft_clog2_route *route)
{
	struct weft_clog2_group *group = seat->group;
	int32_t id = message->message.communicator;

	*route = (struct weft_clog2_route){group, group, NULL};
	/* Until the ranks' files are merged, the header alone names the communicator. */
	if (id == WEFT_CLOG2_NULL_COMMUNICATOR && group->remote)
		*route = (struct weft_clog2_route){group->local, group->remote, NULL};
	else if (id != WEFT_CLOG2_NULL_COMMUNICATOR && id != group->id)
		route->peer = g_hash_table_lookup(roster->groups, GINT_TO_POINTER(id));
	if (route->peer != route->own && !(route->bridge = bridge_between(route->own, route->peer)))
		return false;
	return is_rank(message->message.rank);
}
