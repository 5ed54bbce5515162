#include "probes/mpi/probe/collectives.h"

#include "probes/mpi/probe/communicators.h"

struct volume {
	uint64_t sent;
	uint64_t received;
};

WEFT_INLINE void enter(const struct weft_mpi_call *call,
		       const struct weft_mpi_collective *collective, enum weft_mpi_pattern pattern,
		       struct volume volume)
{
	int root = WEFT_MPI_NOBODY;

	if (pattern == WEFT_MPI_ONE_TO_ALL || pattern == WEFT_MPI_ALL_TO_ONE) {
		if (collective->root >= 0)
			root = collective->root;
		else if (collective->root == MPI_ROOT)
			root = WEFT_MPI_THIS_ROOT;
	}

	uint64_t head = weft_mpi_entering(call, WEFT_MPI_COLLECTIVE, 0, collective->flags);

	WEFT_MPI_EMIT(call->thread, call->ticks, 0, 0, head, call->site,
		      WEFT_HANDLE(collective->comm), WEFT_PAIR(root, pattern), volume.sent,
		      volume.received);
}

WEFT_INLINE MPI_Count count_of(const struct weft_mpi_blocks *blocks, int index)
{
	if (blocks->counts)
		return blocks->counts[index];
	return blocks->large_counts ? blocks->large_counts[index] : blocks->count;
}

WEFT_INLINE uint64_t one_block(const struct weft_mpi_blocks *blocks, int index)
{
	return weft_mpi_bytes(count_of(blocks, index),
			      blocks->types ? blocks->types[index] : blocks->type);
}

static uint64_t all_blocks(const struct weft_mpi_blocks *blocks, int count)
{
	uint64_t total = 0;

	if (blocks->types) {
		for (int i = 0; i < count; i++)
			total += one_block(blocks, i);
		return total;
	}
	if (!blocks->counts && !blocks->large_counts)
		return count ? (uint64_t)count * one_block(blocks, 0) : 0;
	for (int i = 0; i < count; i++)
		total += (uint64_t)count_of(blocks, i);
	return weft_mpi_bytes((MPI_Count)total, blocks->type);
}

static bool in_place(const struct weft_mpi_blocks *blocks)
{
	return blocks->address == MPI_IN_PLACE;
}

/* The ranks that a buffer has a block for. */
static int peers(struct weft_mpi_place place)
{
	return place.remote_size ? place.remote_size : place.size;
}

/* This rank's own block. In place, it lies in the buffer that has a block for everyone. */
static uint64_t own_block(const struct weft_mpi_blocks *own, const struct weft_mpi_blocks *whole,
			  struct weft_mpi_place place)
{
	if (!in_place(own))
		return one_block(own, 0);
	return place.size && !place.remote_size ? one_block(whole, place.rank) : 0;
}

static bool is_root(int root, struct weft_mpi_place place)
{
	return place.remote_size ? root == MPI_ROOT : place.size && root == place.rank;
}

/* In the root's group of an intercommunicator, nobody has a block of their own. */
static bool has_own_block(int root)
{
	return root >= 0;
}

/* For a gather; a scatter is the same backwards. */
static struct volume towards_root(const struct weft_mpi_collective *collective,
				  const struct weft_mpi_blocks *own,
				  const struct weft_mpi_blocks *whole)
{
	struct weft_mpi_place place = weft_mpi_place_in(collective->comm);
	bool root = is_root(collective->root, place);
	struct volume volume = {0};

	if (has_own_block(collective->root) && (root || !in_place(own)))
		volume.sent = own_block(own, whole, place);
	if (root)
		volume.received = all_blocks(whole, peers(place));
	return volume;
}

void weft_mpi_enter_barrier(const struct weft_mpi_call *call,
			    const struct weft_mpi_collective *collective)
{
	enter(call, collective, WEFT_MPI_BARRIER, (struct volume){0});
}

void weft_mpi_enter_bcast(const struct weft_mpi_call *call,
			  const struct weft_mpi_collective *collective)
{
	struct volume volume = {0};

	if (is_root(collective->root, weft_mpi_place_in(collective->comm)))
		volume.sent = one_block(collective->send, 0);
	else if (has_own_block(collective->root))
		volume.received = one_block(collective->send, 0);
	enter(call, collective, WEFT_MPI_ONE_TO_ALL, volume);
}

void weft_mpi_enter_gather(const struct weft_mpi_call *call,
			   const struct weft_mpi_collective *collective)
{
	enter(call, collective, WEFT_MPI_ALL_TO_ONE,
	      towards_root(collective, collective->send, collective->receive));
}

void weft_mpi_enter_scatter(const struct weft_mpi_call *call,
			    const struct weft_mpi_collective *collective)
{
	struct volume backwards = towards_root(collective, collective->receive, collective->send);

	enter(call, collective, WEFT_MPI_ONE_TO_ALL,
	      (struct volume){backwards.received, backwards.sent});
}

void weft_mpi_enter_allgather(const struct weft_mpi_call *call,
			      const struct weft_mpi_collective *collective)
{
	struct weft_mpi_place place = weft_mpi_place_in(collective->comm);

	enter(call, collective, WEFT_MPI_ALL_TO_ALL,
	      (struct volume){own_block(collective->send, collective->receive, place),
			      all_blocks(collective->receive, peers(place))});
}

void weft_mpi_enter_alltoall(const struct weft_mpi_call *call,
			     const struct weft_mpi_collective *collective)
{
	int count = peers(weft_mpi_place_in(collective->comm));
	uint64_t received = all_blocks(collective->receive, count);
	uint64_t sent = in_place(collective->send) ? received : all_blocks(collective->send, count);

	enter(call, collective, WEFT_MPI_ALL_TO_ALL, (struct volume){sent, received});
}

void weft_mpi_enter_reduce(const struct weft_mpi_call *call,
			   const struct weft_mpi_collective *collective)
{
	bool root = is_root(collective->root, weft_mpi_place_in(collective->comm));
	bool contributes = has_own_block(collective->root);
	uint64_t bytes = root || contributes ? one_block(collective->send, 0) : 0;

	enter(call, collective, WEFT_MPI_ALL_TO_ONE,
	      (struct volume){contributes ? bytes : 0, root ? bytes : 0});
}

void weft_mpi_enter_allreduce(const struct weft_mpi_call *call,
			      const struct weft_mpi_collective *collective)
{
	uint64_t bytes = one_block(collective->send, 0);

	enter(call, collective, WEFT_MPI_ALL_TO_ALL, (struct volume){bytes, bytes});
}

/* Its counts run over the local group, also in an intercommunicator. */
void weft_mpi_enter_reduce_scatter(const struct weft_mpi_call *call,
				   const struct weft_mpi_collective *collective)
{
	struct weft_mpi_place place = weft_mpi_place_in(collective->comm);

	enter(call, collective, WEFT_MPI_ALL_TO_ALL,
	      (struct volume){all_blocks(collective->send, place.size),
			      place.size ? one_block(collective->send, place.rank) : 0});
}

void weft_mpi_enter_scan(const struct weft_mpi_call *call,
			 const struct weft_mpi_collective *collective)
{
	uint64_t bytes = one_block(collective->send, 0);

	enter(call, collective, WEFT_MPI_PREFIX, (struct volume){bytes, bytes});
}

void weft_mpi_enter_exscan(const struct weft_mpi_call *call,
			   const struct weft_mpi_collective *collective)
{
	uint64_t bytes = one_block(collective->send, 0);

	enter(call, collective, WEFT_MPI_PREFIX,
	      (struct volume){bytes, weft_mpi_place_in(collective->comm).rank ? bytes : 0});
}

/* The blocks for the neighbours beyond an open edge are neither read nor written. */
static struct volume cartesian_volume(const struct weft_mpi_collective *collective)
{
	struct volume volume = {0};
	int dimensions = 0;

	WEFT_REAL(Cartdim_get)(collective->comm, &dimensions);
	for (int dimension = 0; dimension < dimensions; dimension++) {
		int neighbours[2];

		WEFT_REAL(Cart_shift)(collective->comm, dimension, 1, neighbours, neighbours + 1);
		for (int side = 0; side < 2; side++) {
			if (neighbours[side] == MPI_PROC_NULL)
				continue;
			volume.sent += one_block(collective->send, 2 * dimension + side);
			volume.received += one_block(collective->receive, 2 * dimension + side);
		}
	}
	return volume;
}

static struct volume neighbourhood_volume(const struct weft_mpi_collective *collective)
{
	MPI_Comm comm = collective->comm;
	struct weft_mpi_place place = weft_mpi_place_in(comm);
	int topology = MPI_UNDEFINED;
	int sources = 0;
	int destinations = 0;
	int weighted;

	if (place.size)
		WEFT_REAL(Topo_test)(comm, &topology);
	if (topology == MPI_CART)
		return cartesian_volume(collective);
	if (topology == MPI_GRAPH) {
		WEFT_REAL(Graph_neighbors_count)(comm, place.rank, &sources);
		destinations = sources;
	} else if (topology == MPI_DIST_GRAPH) {
		WEFT_REAL(Dist_graph_neighbors_count)(comm, &sources, &destinations, &weighted);
	}
	return (struct volume){all_blocks(collective->send, destinations),
			       all_blocks(collective->receive, sources)};
}

void weft_mpi_enter_neighbor_allgather(const struct weft_mpi_call *call,
				       const struct weft_mpi_collective *collective)
{
	struct volume volume = neighbourhood_volume(collective);

	/* Every neighbour gets the same block. */
	if (volume.sent)
		volume.sent = one_block(collective->send, 0);
	enter(call, collective, WEFT_MPI_NEIGHBOURS, volume);
}

void weft_mpi_enter_neighbor_alltoall(const struct weft_mpi_call *call,
				      const struct weft_mpi_collective *collective)
{
	enter(call, collective, WEFT_MPI_NEIGHBOURS, neighbourhood_volume(collective));
}
