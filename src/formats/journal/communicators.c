#include "formats/journal/communicators.h"

#include "journal/mpi_events.h"

struct weft_registry {
	struct weft_builder *builder;
	struct weft_bridges *bridges;
	GMutex lock;
	GHashTable *indices, *windows; /* by identity */
};

struct counted {
	uint64_t key;
	uint32_t value;
};

static GHashTable *new_table(void)
{
	return g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
}

struct weft_registry *weft_registry_new(struct weft_builder *builder, struct weft_bridges *bridges)
{
	struct weft_registry *registry = g_new0(struct weft_registry, 1);

	registry->builder = builder;
	registry->indices = new_table();
	registry->windows = new_table();
	registry->bridges = bridges;
	g_mutex_init(&registry->lock);
	return registry;
}

void weft_registry_free(struct weft_registry *registry)
{
	g_hash_table_unref(registry->indices);
	g_hash_table_unref(registry->windows);
	g_mutex_clear(&registry->lock);
	g_free(registry);
}

struct weft_memberships weft_memberships_open(struct weft_registry *registry, uint32_t job,
					      uint32_t location, int64_t started)
{
	return (struct weft_memberships){registry, job,         location,
					 started,  new_table(), new_table()};
}

void weft_memberships_close(struct weft_memberships *memberships)
{
	g_hash_table_unref(memberships->by_handle);
	g_hash_table_unref(memberships->occurrences);
}

struct weft_membership *weft_membership_of(struct weft_memberships *memberships, uint64_t handle)
{
	struct weft_membership *membership = g_hash_table_lookup(memberships->by_handle, &handle);

	if (!membership) {
		membership = g_new(struct weft_membership, 1);
		*membership = (struct weft_membership){.handle = handle, .index = WEFT_NONE};
		g_hash_table_add(memberships->by_handle, membership);
	}
	return membership;
}

/* The finaliser of SplitMix64, which leaves no pattern of its input. */
static uint64_t scramble(uint64_t value)
{
	value = (value ^ value >> 30) * 0xbf58476d1ce4e5b9U;
	value = (value ^ value >> 27) * 0x94d049bb133111ebU;
	return value ^ value >> 31;
}

static uint64_t combine(uint64_t hash, uint64_t value)
{
	return scramble(scramble(hash + 0x9e3779b97f4a7c15U) + value);
}

static struct counted *entry_for(GHashTable *table, uint64_t key, uint32_t initial)
{
	struct counted *entry = g_hash_table_lookup(table, &key);

	if (!entry) {
		entry = g_new(struct counted, 1);
		*entry = (struct counted){key, initial};
		g_hash_table_add(table, entry);
	}
	return entry;
}

uint32_t weft_memberships_occurrence(struct weft_memberships *memberships, uint64_t first,
				     uint64_t second)
{
	return entry_for(memberships->occurrences, combine(first, second), 0)->value++;
}

static void enrol(struct weft_memberships *memberships, struct weft_membership *membership,
		  uint32_t parent, const char *name)
{
	struct weft_registry *registry = memberships->registry;

	g_mutex_lock(&registry->lock);

	struct counted *entry = entry_for(registry->indices, membership->identity, WEFT_NONE);

	if (entry->value == WEFT_NONE) {
		struct weft_communicator row = {weft_builder_text(registry->builder, name),
						parent,
						{membership->sizes[0], membership->sizes[1]}};

		entry->value = weft_builder_add(registry->builder, WEFT_COMMUNICATORS, &row);
	}
	membership->index = entry->value;
	g_mutex_unlock(&registry->lock);
	weft_builder_join(registry->builder, membership->index, membership->side, membership->rank,
			  memberships->location);
}

void weft_memberships_add(struct weft_memberships *memberships, const uint64_t *words,
			  int64_t called, int64_t now)
{
	struct weft_membership made = {
		.handle = words[0], .index = WEFT_NONE, .rank = (uint32_t)WEFT_PAIR_LOW(words[2])};
	uint32_t size = (uint32_t)WEFT_PAIR_HIGH(words[2]),
		 remote = (uint32_t)WEFT_PAIR_LOW(words[3]);
	enum weft_mpi_origin origin = WEFT_PAIR_HIGH(words[3]);
	uint64_t local_mark = words[4], remote_mark = words[5];
	struct weft_membership *parent = NULL;
	const char *name = NULL;

	made.identity = combine(origin, memberships->job);
	switch (origin) {
	case WEFT_MPI_WORLD:
		name = "MPI_COMM_WORLD";
		made.predefined = true;
		break;
	case WEFT_MPI_SELF:
		name = "MPI_COMM_SELF";
		made.predefined = true;
		made.identity = combine(made.identity, memberships->location);
		break;
	case WEFT_MPI_GROUPED:
		made.side = remote > 0 && local_mark > remote_mark;
		made.identity = combine(combine(made.identity, MIN(local_mark, remote_mark)),
					MAX(local_mark, remote_mark));
		made.identity = combine(made.identity,
					weft_memberships_occurrence(memberships, made.identity, 0));
		break;
	case WEFT_MPI_SPAWNER:
		made.side = 1;
		break;
	default:
		parent = weft_membership_of(memberships, words[1]);
		made.identity = combine(parent->identity, parent->children++);
		made.side = origin == WEFT_MPI_CONNECTED;
		if (origin == WEFT_MPI_COPIED) {
			made.rank = parent->rank;
			size = parent->sizes[parent->side];
			remote = parent->sizes[!parent->side];
		} else if (origin == WEFT_MPI_DERIVED) {
			made.identity = combine(made.identity, local_mark);
		}
		if (origin == WEFT_MPI_COPIED || origin == WEFT_MPI_DERIVED)
			made.side = remote > 0 ? parent->side : 0;
	}
	if (origin >= WEFT_MPI_SPAWNED)
		made.identity = weft_bridges_note(
			memberships->registry->bridges,
			(struct weft_bridge_half){made.identity, origin, size, remote, local_mark,
						  origin == WEFT_MPI_SPAWNER ? memberships->started
									     : called,
						  now, 0});
	made.peer_side = remote > 0 ? !made.side : 0;
	made.sizes[made.side] = size;
	made.sizes[!made.side] = remote;
	if (made.rank < size && (!parent || parent->index != WEFT_NONE))
		enrol(memberships, &made, parent ? parent->index : WEFT_NONE, name);
	*weft_membership_of(memberships, made.handle) = made;
}

uint32_t weft_memberships_add_window(struct weft_memberships *memberships,
				     struct weft_membership *membership)
{
	struct weft_registry *registry = memberships->registry;

	g_mutex_lock(&registry->lock);

	uint32_t number =
		entry_for(registry->windows, combine(membership->identity, membership->windows++),
			  g_hash_table_size(registry->windows))
			->value;

	g_mutex_unlock(&registry->lock);
	return number;
}

void weft_memberships_name(struct weft_memberships *memberships, uint64_t handle, const char *name)
{
	const struct weft_membership *membership = weft_membership_of(memberships, handle);
	struct weft_registry *registry = memberships->registry;
	struct weft_communicator row;

	if (membership->index == WEFT_NONE)
		return;
	/* A name is each member's own affair. Rank 0's wins, so that the result is the same every
	 * time. */
	g_mutex_lock(&registry->lock);
	weft_builder_get(registry->builder, WEFT_COMMUNICATORS, membership->index, &row);
	if (row.name == 0 || (membership->rank == 0 && membership->side == 0))
		row.name = weft_builder_text(registry->builder, name);
	weft_builder_set(registry->builder, WEFT_COMMUNICATORS, membership->index, &row);
	g_mutex_unlock(&registry->lock);
}

static void forget(void *key, G_GNUC_UNUSED void *value, G_GNUC_UNUSED void *context)
{
	struct weft_membership *membership = key;

	if (!membership->predefined)
		membership->index = WEFT_NONE;
}

void weft_memberships_forget(struct weft_memberships *memberships)
{
	g_hash_table_foreach(memberships->by_handle, forget, NULL);
}
