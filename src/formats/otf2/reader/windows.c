/* One-sided communication, as attributes of its calls. */
#include "formats/otf2/reader/stream.h"

#include <string.h>

#define UNUSED G_GNUC_UNUSED
#define ARRIVE weft_otf2_arrive(data, time, list)

/* In place of a target: all of them, and the count of the window's epochs. */
#define ALL OTF2_UNDEFINED_UINT32
#define COUNT (OTF2_UNDEFINED_UINT32 - 1)

enum step {
	APART,
	WITHIN,
	BEGINS,
	ENDS
};

struct epoch {
	uint64_t key;
	uint32_t number;
};

static uint32_t *epoch_of(struct weft_otf2_stream *stream, uint32_t window, uint32_t target)
{
	struct epoch wanted = {(uint64_t)window << 32 | target, 0};

	if (!stream->epochs)
		stream->epochs =
			g_hash_table_new_full(weft_otf2_hash_id, g_int64_equal, g_free, NULL);

	struct epoch *epoch = g_hash_table_lookup(stream->epochs, &wanted);

	if (!epoch)
		g_hash_table_add(stream->epochs, epoch = g_memdup2(&wanted, sizeof wanted));
	return &epoch->number;
}

/* A process numbers its epochs, so they are unknown where several of its threads have windows. */
static void add_epoch(struct weft_otf2_stream *stream, uint32_t window, uint32_t target,
		      enum step step)
{
	const struct weft_otf2_container *group =
		weft_otf2_find(stream->trace, WEFT_OTF2_LOCATION_GROUPS, stream->source->parent);

	if (step == APART || (group && group->window_users > 1))
		return;

	uint32_t *own = epoch_of(stream, window, target);

	if (step == BEGINS)
		*own = ++*epoch_of(stream, window, COUNT);

	uint32_t number = *own ? *own : *epoch_of(stream, window, ALL);

	if (number > 0)
		weft_otf2_add_detail(stream, WEFT_OTF2_EPOCH, number);
	if (step == ENDS)
		*own = 0;
}

static void describe_window(struct weft_otf2_stream *stream, uint32_t id, uint32_t target,
			    enum step step)
{
	const struct weft_otf2_handle *window = weft_otf2_look_up(stream, WEFT_OTF2_WINDOWS, id);
	const struct weft_otf2_communicator *members =
		window ? weft_otf2_find(stream->trace, WEFT_OTF2_COMMUNICATORS, window->owner)
		       : NULL;
	uint32_t rank = members && members->index != WEFT_NONE
				? weft_otf2_peer_in(stream->trace, members->groups[0], target)
				: WEFT_NONE;

	weft_otf2_add_detail(stream, WEFT_OTF2_WINDOW, id);
	if (rank != WEFT_NONE)
		weft_otf2_add_detail(stream, WEFT_OTF2_TARGET,
				     (int64_t)members->index << 32 | rank);
	add_epoch(stream, id, target, step);
}

static bool is_inside(const struct weft_otf2_stream *stream, const char *call)
{
	return stream->depth > 0 && strstr(weft_otf2_top(stream)->region->name, call);
}

static OTF2_CallbackCode synchronise(struct weft_otf2_stream *stream, const char *name,
				     uint32_t window, uint32_t target, enum step step)
{
	if (!weft_otf2_call_has(stream, WEFT_OTF2_ON_WINDOW)) {
		describe_window(stream, window, target, step);
		weft_otf2_report(stream, name, WEFT_OTF2_ON_WINDOW);
	}
	return weft_otf2_done(stream);
}

static OTF2_CallbackCode transfer(struct weft_otf2_stream *stream, const char *name,
				  uint32_t window, uint32_t target, uint64_t put, uint64_t got)
{
	describe_window(stream, window, target, WITHIN);
	weft_otf2_add_detail(stream, WEFT_OTF2_BYTES_PUT, (int64_t)put);
	weft_otf2_add_detail(stream, WEFT_OTF2_BYTES_GOT, (int64_t)got);
	weft_otf2_report(stream, name, WEFT_OTF2_ON_WINDOW);
	return weft_otf2_done(stream);
}

WEFT_OTF2_RECORD(on_put, uint32_t window, uint32_t target, uint64_t bytes, UNUSED uint64_t id)
{
	return transfer(ARRIVE, "put", window, target, bytes, 0);
}

WEFT_OTF2_RECORD(on_get, uint32_t window, uint32_t target, uint64_t bytes, UNUSED uint64_t id)
{
	return transfer(ARRIVE, "get", window, target, 0, bytes);
}

WEFT_OTF2_RECORD(on_atomic, uint32_t window, uint32_t target, UNUSED OTF2_RmaAtomicType type,
		 uint64_t put, uint64_t got, UNUSED uint64_t id)
{
	return transfer(ARRIVE, "atomic", window, target, put, got);
}

WEFT_OTF2_RECORD(on_window_create, uint32_t window)
{
	return synchronise(ARRIVE, "window create", window, ALL, APART);
}

WEFT_OTF2_RECORD(on_window_destroy, uint32_t window)
{
	return synchronise(ARRIVE, "window destroy", window, ALL, APART);
}

WEFT_OTF2_RECORD(on_wait_change, uint32_t window)
{
	return synchronise(ARRIVE, "window wait", window, ALL, APART);
}

WEFT_OTF2_RECORD(on_collective, OTF2_CollectiveOp operation, UNUSED OTF2_RmaSyncLevel level,
		 uint32_t window, UNUSED uint32_t root, UNUSED uint64_t sent,
		 UNUSED uint64_t received)
{
	return synchronise(ARRIVE, "window collective", window, ALL,
			   operation == OTF2_COLLECTIVE_OP_BARRIER ? BEGINS : APART);
}

/* Only the call tells which of the four it is. */
WEFT_OTF2_RECORD(on_group_sync, UNUSED OTF2_RmaSyncLevel level, uint32_t window,
		 UNUSED uint32_t group)
{
	struct weft_otf2_stream *stream = ARRIVE;

	return synchronise(stream, "window sync", window, ALL,
			   is_inside(stream, "Win_start")      ? BEGINS
			   : is_inside(stream, "Win_complete") ? ENDS
							       : APART);
}

WEFT_OTF2_RECORD(on_sync, uint32_t window, uint32_t target, UNUSED OTF2_RmaSyncType type)
{
	struct weft_otf2_stream *stream = ARRIVE;

	return synchronise(stream, "window sync", window, target,
			   is_inside(stream, "Win_sync") ? APART : WITHIN);
}

WEFT_OTF2_RECORD(on_lock, uint32_t window, uint32_t target, UNUSED uint64_t lock,
		 UNUSED OTF2_LockType type)
{
	struct weft_otf2_stream *stream = ARRIVE;
	bool is_held = target != ALL && *epoch_of(stream, window, target);

	return synchronise(stream, "window lock", window, target, is_held ? WITHIN : BEGINS);
}

WEFT_OTF2_RECORD(on_try_lock, uint32_t window, uint32_t target, UNUSED uint64_t lock,
		 UNUSED OTF2_LockType type)
{
	return synchronise(ARRIVE, "window lock attempt", window, target, APART);
}

WEFT_OTF2_RECORD(on_unlock, uint32_t window, uint32_t target, UNUSED uint64_t lock)
{
	return synchronise(ARRIVE, "window unlock", window, target, ENDS);
}

void weft_otf2_want_windows(OTF2_EvtReaderCallbacks *all)
{
	WEFT_OTF2_ON(RmaPut, on_put);
	WEFT_OTF2_ON(RmaGet, on_get);
	WEFT_OTF2_ON(RmaAtomic, on_atomic);
	WEFT_OTF2_ON(RmaWinCreate, on_window_create);
	WEFT_OTF2_ON(RmaWinDestroy, on_window_destroy);
	WEFT_OTF2_ON(RmaWaitChange, on_wait_change);
	WEFT_OTF2_ON(RmaCollectiveEnd, on_collective);
	WEFT_OTF2_ON(RmaGroupSync, on_group_sync);
	WEFT_OTF2_ON(RmaSync, on_sync);
	WEFT_OTF2_ON(RmaRequestLock, on_lock);
	WEFT_OTF2_ON(RmaAcquireLock, on_lock);
	WEFT_OTF2_ON(RmaTryLock, on_try_lock);
	WEFT_OTF2_ON(RmaReleaseLock, on_unlock);
}
