/* Turns the roster into locations and communicators. */
#include "formats/clog2/roster.h"

#include "archive/order.h"
#include "formats/kit/timeless.h"

static int compare_processes(const struct weft_clog2_process *a, const struct weft_clog2_process *b)
{
	return weft_then(WEFT_ORDER(a->job, b->job), WEFT_ORDER(a->rank, b->rank));
}

static int by_rank(const void *a, const void *b)
{
	return compare_processes(*(void *const *)a, *(void *const *)b);
}

static int by_rank_and_thread(const void *first, const void *second)
{
	const struct weft_clog2_thread *a = *(void *const *)first, *b = *(void *const *)second;

	return weft_then(compare_processes(a->process, b->process),
			 WEFT_ORDER(a->number, b->number));
}

static GHashTable *add_hosts(const GPtrArray *processes, struct weft_builder *builder)
{
	GHashTable *hosts = g_hash_table_new(g_str_hash, g_str_equal);
	struct weft_location host = {.parent = WEFT_NONE,
				     .kind = WEFT_LOCATION_HOST,
				     .rank = WEFT_NONE,
				     .thread = WEFT_NONE};

	g_hash_table_insert(hosts, "", GUINT_TO_POINTER(WEFT_NONE));
	for (guint i = 0; i < processes->len; i++) {
		char *name = ((struct weft_clog2_process *)processes->pdata[i])->host;

		if (!g_hash_table_contains(hosts, name))
			g_hash_table_insert(
				hosts, name,
				GUINT_TO_POINTER(weft_add_timeless(builder, host, name, "host")));
	}
	return hosts;
}

static void add_locations(struct weft_clog2_roster *roster, struct weft_builder *builder)
{
	g_ptr_array_sort(roster->processes, by_rank);
	g_ptr_array_sort(roster->threads, by_rank_and_thread);

	g_autoptr(GHashTable) hosts = add_hosts(roster->processes, builder);

	for (guint i = 0, next = 0; i < roster->processes->len; i++) {
		struct weft_clog2_process *process = roster->processes->pdata[i];
		struct weft_location row = {
			.parent = GPOINTER_TO_UINT(g_hash_table_lookup(hosts, process->host)),
			.kind = WEFT_LOCATION_PROCESS,
			.job = process->job,
			.rank = process->rank,
			.thread = WEFT_NONE};
		g_autofree char *name =
			roster->jobs > 1 ? g_strdup_printf("job %u rank %u", row.job, row.rank)
					 : g_strdup_printf("rank %u", row.rank);

		row.parent = process->location = weft_add_timeless(builder, row, name, "process");
		row.kind = WEFT_LOCATION_THREAD;
		for (guint n = g_hash_table_size(process->threads); n > 0; n--) {
			struct weft_clog2_thread *thread = roster->threads->pdata[next++];
			g_autofree char *own = g_strdup_printf("thread %u", thread->number);

			row.thread = thread->number;
			thread->location = weft_add_timeless(builder, row, own, "thread");
		}
	}
}

static void join_all(struct weft_builder *builder, uint32_t communicator, uint32_t side,
		     GHashTable *members)
{
	GHashTableIter all;
	void *value;

	for (g_hash_table_iter_init(&all, members); g_hash_table_iter_next(&all, NULL, &value);) {
		const struct weft_clog2_member *member = value;

		weft_builder_join(builder, communicator, side, member->rank,
				  member->process->location);
	}
}

static void add_group(const struct weft_clog2_roster *roster, struct weft_clog2_group *group,
		      struct weft_builder *builder)
{
	bool is_world = group->action == WEFT_CLOG2_WORLD,
	     is_self = group->action == WEFT_CLOG2_SELF;
	const char *name = is_world ? "MPI_COMM_WORLD" : is_self ? "MPI_COMM_SELF" : "";

	if (!group->used && !is_world && group->action != WEFT_CLOG2_INTRA)
		return;
	if (is_world && roster->jobs == 1)
		group->size = MAX(group->size, roster->scan->world_size);
	group->communicator = weft_builder_add(
		builder, WEFT_COMMUNICATORS,
		&(struct weft_communicator){weft_builder_text(builder, name),
					    is_world || is_self ? WEFT_NONE
								: group->parent->communicator,
					    {group->size}});
	join_all(builder, group->communicator, 0, group->members);
}

void weft_clog2_roster_define(struct weft_clog2_roster *roster, struct weft_builder *builder)
{
	add_locations(roster, builder);
	for (guint i = 0; i < roster->group_list->len; i++)
		add_group(roster, roster->group_list->pdata[i], builder);
	for (guint i = 0; i < roster->bridges->len; i++) {
		struct weft_clog2_bridge *bridge = roster->bridges->pdata[i];
		struct weft_communicator row = {
			.parent = bridge->parent->communicator,
			.sizes = {MAX(bridge->sides[0]->size, 1), MAX(bridge->sides[1]->size, 1)}};

		bridge->communicator = weft_builder_add(builder, WEFT_COMMUNICATORS, &row);
		for (uint32_t side = 0; side < 2; side++)
			join_all(builder, bridge->communicator, side, bridge->members[side]);
	}
}
