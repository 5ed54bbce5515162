#include "probes/mpi/probe/communicators.h"

#include "journal/hash.h"
#include "probes/mpi/probe/lifecycle.h"

#include <string.h>

enum {
	RANKS_AT_ONCE = 256
};

atomic_int weft_mpi_world_rank;
atomic_int weft_mpi_world_size;

void weft_mpi_ask_place(MPI_Comm comm, int *rank, int *size, int *remote_size)
{
	int inter = 0;

	*rank = *size = *remote_size = 0;
	if (!weft_mpi_may_ask(WEFT_HANDLE(comm), WEFT_HANDLE(MPI_COMM_NULL)))
		return;
	WEFT_REAL(Comm_rank)(comm, rank);
	WEFT_REAL(Comm_size)(comm, size);
	WEFT_REAL(Comm_test_inter)(comm, &inter);
	if (inter)
		WEFT_REAL(Comm_remote_size)(comm, remote_size);
	if (comm == MPI_COMM_WORLD) {
		weft_mpi_world_rank = *rank;
		weft_mpi_world_size = *size;
	}
}

static void emit(struct weft_thread *thread, uint64_t ticks, MPI_Comm comm, MPI_Comm parent,
		 enum weft_mpi_origin origin, uint64_t first, uint64_t second)
{
	/* The result of MPI_Comm_idup must not be used before its request completes. */
	struct weft_mpi_place place = weft_mpi_place_in(origin == WEFT_MPI_COPIED ? parent : comm);

	WEFT_MPI_EMIT(thread, ticks, 0, 0, WEFT_HEAD(WEFT_MPI_COMMUNICATOR, WEFT_STAY, 0, 0, 0),
		      WEFT_HANDLE(comm), parent == MPI_COMM_NULL ? 0 : WEFT_HANDLE(parent),
		      WEFT_PAIR(place.rank, place.size), WEFT_PAIR(place.remote_size, origin),
		      first, second);
}

void weft_mpi_comm_predefined(struct weft_thread *thread, uint64_t ticks, MPI_Comm comm,
			      enum weft_mpi_origin origin)
{
	emit(thread, ticks, comm, MPI_COMM_NULL, origin, 0, 0);
}

void weft_mpi_comm_made(const struct weft_mpi_call *call, MPI_Comm comm, MPI_Comm parent,
			enum weft_mpi_origin origin, uint64_t word)
{
	weft_mpi_require_entry(call);
	emit(call->thread, call->ticks, comm, parent, origin, word, 0);
}

static MPI_Group group_of(MPI_Comm comm, bool remote)
{
	MPI_Group group;

	(remote ? WEFT_REAL(Comm_remote_group) : WEFT_REAL(Comm_group))(comm, &group);
	return group;
}

/* The rank in `other` of the first member of one of `comm`'s groups. */
static int leader_in(MPI_Group other, MPI_Comm comm, bool remote)
{
	MPI_Group group = group_of(comm, remote);
	int first = 0;
	int rank = MPI_UNDEFINED;

	WEFT_REAL(Group_translate_ranks)(group, 1, &first, other, &rank);
	WEFT_REAL(Group_free)(&group);
	return rank;
}

static uint64_t part_of(MPI_Comm comm, MPI_Comm parent)
{
	struct weft_mpi_place place = weft_mpi_place_in(comm);
	MPI_Group group;
	int leader = 0;

	if (place.size && !place.remote_size) {
		group = group_of(parent, false);
		leader = leader_in(group, comm, false);
		WEFT_REAL(Group_free)(&group);
	} else if (place.size && weft_mpi_world_group(&group)) {
		/* The two sides share no numbering but the world's, and across jobs none. */
		int local = leader_in(group, comm, false);
		int remote = leader_in(group, comm, true);

		if (local != MPI_UNDEFINED && remote != MPI_UNDEFINED)
			leader = local < remote ? local : remote;
		WEFT_REAL(Group_free)(&group);
	}
	return (uint64_t)leader;
}

void weft_mpi_comm_parted(const struct weft_mpi_call *call, MPI_Comm comm, MPI_Comm parent)
{
	weft_mpi_comm_made(call, comm, parent, WEFT_MPI_DERIVED, part_of(comm, parent));
}

static uint64_t hash_add(uint64_t hash, int value)
{
	return weft_hash(hash, &value, sizeof(value));
}

uint64_t weft_mpi_hash_text(const char *text)
{
	return text ? weft_hash(WEFT_HASH_START, text, strlen(text)) : 0;
}

/* Adds the world ranks of one of `comm`'s groups. False if a member belongs to another job. */
static bool hash_members(uint64_t *hash, MPI_Group world, MPI_Comm comm, bool remote, int size)
{
	MPI_Group group = group_of(comm, remote);
	bool all_known = true;

	for (int first = 0; first < size; first += RANKS_AT_ONCE) {
		int count = size - first < RANKS_AT_ONCE ? size - first : RANKS_AT_ONCE;
		int ranks[RANKS_AT_ONCE];
		int world_ranks[RANKS_AT_ONCE];

		for (int i = 0; i < count; i++)
			ranks[i] = first + i;
		WEFT_REAL(Group_translate_ranks)(group, count, ranks, world, world_ranks);
		for (int i = 0; i < count; i++) {
			all_known &= world_ranks[i] != MPI_UNDEFINED;
			*hash = hash_add(*hash, world_ranks[i]);
		}
	}
	WEFT_REAL(Group_free)(&group);
	return all_known;
}

void weft_mpi_comm_grouped(const struct weft_mpi_call *call, MPI_Comm comm, uint64_t tag)
{
	struct weft_mpi_place place = weft_mpi_place_in(comm);
	uint64_t seed = weft_hash(WEFT_HASH_START, &tag, sizeof(tag));
	uint64_t local = hash_add(seed, place.size);
	uint64_t remote = place.remote_size ? hash_add(seed, place.remote_size) : 0;
	MPI_Group world;

	if (!place.size)
		return;
	if (weft_mpi_world_group(&world)) {
		uint64_t members[2] = {local, remote};

		/* Members of different jobs can agree on no more than the tag and the sizes. */
		if (hash_members(&members[0], world, comm, false, place.size) &&
		    (!place.remote_size ||
		     hash_members(&members[1], world, comm, true, place.remote_size))) {
			local = members[0];
			remote = members[1];
		}
		WEFT_REAL(Group_free)(&world);
	}
	weft_mpi_require_entry(call);
	emit(call->thread, call->ticks, comm, MPI_COMM_NULL, WEFT_MPI_GROUPED, local, remote);
}

void weft_mpi_comm_connected(const struct weft_mpi_call *call, MPI_Comm comm, MPI_Comm parent,
			     enum weft_mpi_origin origin, int root, const char *port)
{
	bool has_port = weft_mpi_place_in(parent).rank == root;

	weft_mpi_comm_made(call, comm, parent, origin, has_port ? weft_mpi_hash_text(port) : 0);
}

void weft_mpi_comm_named(const struct weft_mpi_call *call, MPI_Comm comm, const char *name)
{
	uint32_t id = weft_name_intern(name);

	weft_mpi_require_entry(call);
	WEFT_MPI_EMIT(call->thread, call->ticks, 0, 0,
		      WEFT_HEAD(WEFT_MPI_COMMUNICATOR_NAME, WEFT_STAY, 0, 0, id),
		      WEFT_HANDLE(comm));
}
