#include "formats/chrome/actors.h"

#include "archive/order.h"
#include "formats/chrome/names.h"
#include "formats/chrome/numbers.h"

static void free_actor(void *item)
{
	struct weft_chrome_actor *actor = item;

	g_free(actor->id);
	g_free(actor->name);
	g_free(actor->labels);
	g_free(actor);
}

void weft_chrome_actors_init(struct weft_chrome_actors *actors, struct weft_builder *builder)
{
	*actors = (struct weft_chrome_actors){
		.builder = builder,
		.all = g_ptr_array_new_with_free_func(free_actor),
		.homes = g_ptr_array_new(),
		.by_id = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
		.key = g_string_new(NULL),
		.recent_threads = g_new0(struct weft_chrome_memo, 1),
		.rank = -1};
}

void weft_chrome_actors_clear(struct weft_chrome_actors *actors)
{
	g_ptr_array_unref(actors->all);
	g_ptr_array_unref(actors->homes);
	g_hash_table_unref(actors->by_id);
	g_string_free(actors->key, TRUE);
	g_free(actors->recent_threads);
}

static struct weft_chrome_actor *add(struct weft_chrome_actors *actors,
				     enum weft_location_kind kind, const char *id)
{
	struct weft_chrome_actor *actor = g_new(struct weft_chrome_actor, 1);
	int64_t number;

	*actor = (struct weft_chrome_actor){.index = actors->all->len,
					    .kind = kind,
					    .id = g_strdup(id),
					    .has_named_id = !weft_chrome_parse_integer(id, &number),
					    .first = INT64_MAX,
					    .last = INT64_MIN,
					    .location = WEFT_NONE,
					    .last_edge = INT64_MIN,
					    .previous_start = INT64_MIN,
					    .track = WEFT_NONE};
	g_ptr_array_add(actors->all, actor);
	return actor;
}

static inline const char *key_of(struct weft_chrome_actors *actors,
				 const struct weft_chrome_event *event, bool of_thread)
{
	return weft_chrome_join(actors->key, event, &event->fields[WEFT_CHROME_PID], 1 + of_thread);
}

static struct weft_chrome_actor *find(struct weft_chrome_actors *actors,
				      const struct weft_chrome_event *event, bool is_thread)
{
	struct weft_chrome_actor *actor =
		g_hash_table_lookup(actors->by_id, key_of(actors, event, is_thread));

	if (G_LIKELY(actor))
		return actor;
	actor = is_thread ? add(actors, WEFT_LOCATION_THREAD,
				weft_chrome_field(event, WEFT_CHROME_TID))
			  : add(actors, WEFT_LOCATION_PROCESS,
				weft_chrome_field(event, WEFT_CHROME_PID));
	g_hash_table_insert(actors->by_id, g_strdup(actors->key->str), actor);
	if (is_thread)
		actor->process = find(actors, event, false);
	return actor;
}

struct weft_chrome_actor *weft_chrome_thread(struct weft_chrome_actors *actors,
					     const struct weft_chrome_event *event)
{
	uint32_t *index = weft_chrome_recall(actors->recent_threads, event,
					     &event->fields[WEFT_CHROME_PID], 2);

	if (*index == WEFT_NONE)
		*index = find(actors, event, true)->index;
	return g_ptr_array_index(actors->all, *index);
}

struct weft_chrome_actor *weft_chrome_global(struct weft_chrome_actors *actors)
{
	if (!actors->global)
		actors->global = add(actors, WEFT_LOCATION_GROUP, "global");
	return actors->global;
}

struct weft_chrome_actor *weft_chrome_actor_define(struct weft_chrome_actors *actors,
						   const struct weft_chrome_event *event,
						   uint32_t location)
{
	struct weft_chrome_actor *actor = add(actors, WEFT_LOCATION_GROUP, "");

	if (location == actors->homes->len)
		g_ptr_array_add(actors->homes, actor);
	actor->location = location;
	actor->home = g_ptr_array_index(actors->homes, location);
	g_hash_table_insert(actors->by_id, g_strdup(key_of(actors, event, true)), actor);
	return actor;
}

static bool replace(char **text, const char *fresh)
{
	if (fresh) {
		g_free(*text);
		*text = g_strdup(fresh);
	}
	return fresh;
}

bool weft_chrome_actors_describe(struct weft_chrome_actors *actors,
				 const struct weft_chrome_event *event)
{
	const char *name = weft_chrome_field(event, WEFT_CHROME_NAME), *aspect = strchr(name, '_');
	bool of_thread = g_str_has_prefix(name, "thread_");

	if ((!of_thread && !g_str_has_prefix(name, "process_")) ||
	    !g_strv_contains((const char *[]){"_name", "_labels", "_sort_index", NULL}, aspect))
		return false;

	struct weft_chrome_actor *actor = find(actors, event, of_thread);
	const char *value = weft_chrome_argument(event, aspect + 1);

	if (strcmp(aspect, "_sort_index") == 0)
		return value && weft_chrome_parse_integer(value, &actor->sort_index);
	return replace(strcmp(aspect, "_name") == 0 ? &actor->name : &actor->labels, value);
}

static int compare_peers(const struct weft_chrome_actor *a, const struct weft_chrome_actor *b)
{
	int64_t numbers[2];

	if (a->has_named_id || b->has_named_id || !weft_chrome_parse_integer(a->id, &numbers[0]) ||
	    !weft_chrome_parse_integer(b->id, &numbers[1]))
		return weft_then(
			WEFT_ORDER(a->sort_index, b->sort_index),
			weft_then(a->has_named_id - b->has_named_id, strcmp(a->id, b->id)));
	return weft_then(WEFT_ORDER(a->sort_index, b->sort_index),
			 WEFT_ORDER(numbers[0], numbers[1]));
}

/* Each process is followed by its threads. */
static int compare_actors(const void *first, const void *second)
{
	const struct weft_chrome_actor *a = *(struct weft_chrome_actor *const *)first,
				       *b = *(struct weft_chrome_actor *const *)second;
	const struct weft_chrome_actor *x = a->process ? a->process : a,
				       *y = b->process ? b->process : b;

	if (x != y)
		return weft_then(WEFT_ORDER(x->kind, y->kind),
				 weft_then(compare_peers(x, y), WEFT_ORDER(x->index, y->index)));
	return weft_then(WEFT_ORDER(a->kind, b->kind), compare_peers(a, b));
}

static char *name_of(const struct weft_chrome_actor *actor)
{
	const char *word = actor->process ? "tid" : "pid";
	g_autofree char *name = actor->name && *actor->name ? g_strdup(actor->name)
				: !*actor->id ? g_strdup(actor->process ? "thread" : "process")
				: actor->has_named_id ? g_strdup(actor->id)
						      : g_strdup_printf("%s %s", word, actor->id);

	return actor->labels && *actor->labels ? g_strdup_printf("%s (%s)", name, actor->labels)
					       : g_steal_pointer(&name);
}

/* From a name like "rank 3" or "MPI Rank 3", or from PyTorch, whose GPUs are processes too. */
static uint32_t claim_rank(const struct weft_chrome_actors *actors,
			   const struct weft_chrome_actor *process, GHashTable *claimed)
{
	const char *name = process->name ? process->name : process->id;
	int64_t rank = -1;

	name += g_ascii_strncasecmp(name, "MPI ", strlen("MPI ")) == 0 ? strlen("MPI ") : 0;
	if (g_ascii_strncasecmp(name, "rank ", strlen("rank ")) != 0 ||
	    !weft_chrome_parse_integer(name + strlen("rank "), &rank))
		rank = g_strcmp0(process->labels, "CPU") == 0 ? actors->rank : -1;
	return rank >= 0 && rank <= INT32_MAX && g_hash_table_add(claimed, GINT_TO_POINTER(rank))
		       ? (uint32_t)rank
		       : WEFT_NONE;
}

static void add_locations(struct weft_chrome_actors *actors, const GPtrArray *sorted)
{
	static const char *const types[] = {[WEFT_LOCATION_GROUP] = "group",
					    [WEFT_LOCATION_PROCESS] = "process",
					    [WEFT_LOCATION_THREAD] = "thread"};
	g_autoptr(GHashTable) claimed = g_hash_table_new(NULL, NULL);
	uint32_t rank = WEFT_NONE, threads = 0;

	for (guint i = 0; i < sorted->len; i++) {
		struct weft_chrome_actor *actor = g_ptr_array_index(sorted, i);
		g_autofree char *name = name_of(actor);

		if (!actor->process) {
			rank = claim_rank(actors, actor, claimed);
			threads = 0;
		}
		actor->location = weft_builder_add(
			actors->builder, WEFT_LOCATIONS,
			&(struct weft_location){
				.start = actor->first,
				.end = actor->last,
				.parent = actor->process ? actor->process->location : WEFT_NONE,
				.kind = actor->kind,
				.name = weft_builder_text(actors->builder, name),
				.type = weft_builder_text(actors->builder, types[actor->kind]),
				.rank = rank,
				.thread = actor->process ? threads++ : WEFT_NONE});
	}
}

int64_t weft_chrome_actors_locate(struct weft_chrome_actors *actors)
{
	g_autoptr(GPtrArray) sorted = g_ptr_array_new();
	int64_t silent = 0;

	for (guint i = 0; i < actors->all->len; i++) {
		const struct weft_chrome_actor *actor = g_ptr_array_index(actors->all, i);

		if (actor->process && actor->first <= actor->last) {
			weft_chrome_actor_stretch(actor->process, actor->first);
			weft_chrome_actor_stretch(actor->process, actor->last);
		}
	}
	for (guint i = 0; i < actors->all->len; i++) {
		struct weft_chrome_actor *actor = g_ptr_array_index(actors->all, i);

		if (!actor->home && actor->first <= actor->last)
			g_ptr_array_add(sorted, actor);
		else
			silent += actor->name && actors->homes->len == 0;
	}
	g_ptr_array_sort(sorted, compare_actors);
	add_locations(actors, sorted);
	return silent;
}
