#include "formats/journal/bridges.h"

#include "archive/order.h"

struct alias {
	uint64_t identity, shared;
};

struct weft_bridges {
	GMutex lock;
	GHashTable *halves, *aliases; /* by identity */
};

struct weft_bridges *weft_bridges_new(void)
{
	struct weft_bridges *bridges = g_new0(struct weft_bridges, 1);

	g_mutex_init(&bridges->lock);
	bridges->halves = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
	bridges->aliases = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
	return bridges;
}

void weft_bridges_free(struct weft_bridges *bridges)
{
	g_hash_table_unref(bridges->halves);
	g_hash_table_unref(bridges->aliases);
	g_mutex_clear(&bridges->lock);
	g_free(bridges);
}

uint64_t weft_bridges_note(struct weft_bridges *bridges, struct weft_bridge_half half)
{
	const struct alias *alias = g_hash_table_lookup(bridges->aliases, &half.identity);

	if (alias)
		return alias->shared;
	g_mutex_lock(&bridges->lock);

	struct weft_bridge_half *known = g_hash_table_lookup(bridges->halves, &half.identity);

	if (!known)
		g_hash_table_add(bridges->halves, known = g_memdup2(&half, sizeof half));
	known->members++;
	known->mark = known->mark ? known->mark : half.mark;
	known->begun = MIN(known->begun, half.begun);
	known->ended = MAX(known->ended, half.ended);
	g_mutex_unlock(&bridges->lock);
	return half.identity;
}

static bool leads(const struct weft_bridge_half *half)
{
	return half->origin == WEFT_MPI_SPAWNED || half->origin == WEFT_MPI_ACCEPTED;
}

static bool fit(const struct weft_bridge_half *leader, const struct weft_bridge_half *other)
{
	if (other->origin != leader->origin + 1 || leader->size != other->remote_size ||
	    leader->remote_size != other->size)
		return false;
	if (leader->mark && other->mark && leader->mark != other->mark)
		return false;
	if (leader->origin == WEFT_MPI_SPAWNED)
		return leader->begun <= other->begun && other->begun <= leader->ended;
	return leader->begun <= other->ended && other->begun <= leader->ended;
}

/* A port serves one client at a time, so of those that wait on it, the first to return was served.
 */
static struct weft_bridge_half *partner_of(const struct weft_bridge_half *leader,
					   const GList *halves)
{
	struct weft_bridge_half *found = NULL;

	for (const GList *item = halves; item; item = item->next) {
		struct weft_bridge_half *other = item->data;

		if (other->members == 0 || !fit(leader, other))
			continue;
		if (leader->origin == WEFT_MPI_ACCEPTED && leader->mark && other->mark)
			return other;
		if (found)
			return NULL;
		found = other;
	}
	return found;
}

static int compare_ends(const void *a, const void *b)
{
	return WEFT_ORDER(((const struct weft_bridge_half *)a)->ended,
			  ((const struct weft_bridge_half *)b)->ended);
}

static void add_alias(struct weft_bridges *bridges, struct weft_bridge_half *half, uint64_t shared)
{
	g_hash_table_add(bridges->aliases,
			 g_memdup2(&(struct alias){half->identity, shared}, sizeof(struct alias)));
	half->members = 0;
}

/* A half whose members are from several jobs is in pieces until their own bridge is joined, so
 * whole halves go first. Pieces are for when some ranks were not traced. */
static bool join_halves(struct weft_bridges *bridges, const GList *halves, bool whole_only)
{
	bool joined = false;

	for (const GList *item = halves; item; item = item->next) {
		struct weft_bridge_half *leader = item->data;
		struct weft_bridge_half *other = leads(leader) ? partner_of(leader, halves) : NULL;

		if (!other || (whole_only &&
			       (leader->members < leader->size || other->members < other->size)))
			continue;
		add_alias(bridges, other, leader->identity);
		add_alias(bridges, leader, leader->identity);
		joined = true;
	}
	return joined;
}

bool weft_bridges_join(struct weft_bridges *bridges, uint32_t *unjoined)
{
	g_autoptr(GList) halves = g_list_sort(g_hash_table_get_keys(bridges->halves), compare_ends);
	bool joined = join_halves(bridges, halves, true) || join_halves(bridges, halves, false);

	*unjoined = g_hash_table_size(bridges->halves);
	g_hash_table_remove_all(bridges->halves);
	return joined;
}
