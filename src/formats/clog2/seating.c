#include "formats/clog2/seating.h"

#include "archive/end.h"
#include "archive/indices.h"
#include "formats/clog2/blocks.h"
#include "formats/kit/endian.h"
#include "formats/kit/usage.h"

#define WORLD_NAME "MPI_COMM_WORLD"

/* Each process is a rank, and so is each location with records that lies in none. Those of the
 * first job keep their numbers, and the others follow. */
static void give_ranks(struct weft_clog2_seating *seating, const bool *used,
		       struct weft_export *export)
{
	const struct weft_archive *archive = seating->archive;
	g_autofree uint32_t *processes = weft_locations_processes(archive);
	g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
	int64_t renumbered = 0;

	for (uint32_t i = 0; i < archive->counts[WEFT_LOCATIONS]; i++) {
		const struct weft_location *row = &archive->locations[i];

		if (processes[i] != i && !(processes[i] == WEFT_NONE && used[i]))
			continue;
		g_array_append_val(seating->owners, i);
		if (row->job == 0 && row->rank < WEFT_MOST_LOCATIONS / 2 &&
		    g_hash_table_add(taken, GUINT_TO_POINTER(row->rank))) {
			seating->ranks[i] = row->rank;
			seating->world_size = MAX(seating->world_size, row->rank + 1);
		}
	}
	for (guint n = 0; n < seating->owners->len; n++) {
		uint32_t i = g_array_index(seating->owners, uint32_t, n);

		if (seating->ranks[i] != WEFT_NONE)
			continue;
		seating->ranks[i] = seating->world_size++;
		renumbered += archive->locations[i].rank != WEFT_NONE;
	}
	for (uint32_t i = 0; i < archive->counts[WEFT_LOCATIONS]; i++)
		if (processes[i] != WEFT_NONE)
			seating->ranks[i] = seating->ranks[processes[i]];
	weft_export_lose(export, "ranks of further jobs, which are numbered after the first",
			 renumbered);
}

/* Threads keep their numbers. Other locations, and further tracks, become threads after them. */
static void give_threads(struct weft_clog2_seating *seating, const bool *used,
			 struct weft_export *export)
{
	const struct weft_archive *archive = seating->archive;
	g_autofree uint32_t *next = g_new0(uint32_t, seating->world_size + 1);
	g_autofree bool *has_track = g_new0(bool, archive->counts[WEFT_LOCATIONS] + 1);
	int64_t further = 0;

	for (uint32_t i = 0; i < archive->counts[WEFT_LOCATIONS]; i++) {
		uint32_t thread = archive->locations[i].thread;

		if (used[i] && thread < WEFT_MOST_LOCATIONS && thread >= next[seating->ranks[i]])
			next[seating->ranks[i]] = (seating->threads[i] = thread) + 1;
	}
	for (uint32_t i = 0; i < archive->counts[WEFT_LOCATIONS]; i++)
		if (used[i] && seating->threads[i] == WEFT_NONE)
			seating->threads[i] = next[seating->ranks[i]]++;
	for (uint32_t i = 0; i < archive->counts[WEFT_TRACKS]; i++) {
		uint32_t location = archive->tracks[i].location;

		seating->track_threads[i] = has_track[location] ? next[seating->ranks[location]]++
								: seating->threads[location];
		further += has_track[location];
		has_track[location] = true;
	}
	for (uint32_t rank = 0; rank < seating->world_size; rank++)
		seating->most_threads = MAX(seating->most_threads, next[rank]);
	weft_export_lose(export, "further tracks of a location, which become threads", further);
}

static void report_names(const struct weft_clog2_seating *seating, struct weft_export *export)
{
	static const char *const kept_types[WEFT_LOCATION_KINDS] = {
		[WEFT_LOCATION_GROUP] = "",
		[WEFT_LOCATION_HOST] = "host",
		[WEFT_LOCATION_PROCESS] = "process",
		[WEFT_LOCATION_THREAD] = "thread"};
	const struct weft_archive *archive = seating->archive;
	int64_t lost = 0, types = 0;

	for (uint32_t i = 0; i < archive->counts[WEFT_LOCATIONS]; i++) {
		const struct weft_location *row = &archive->locations[i];
		const char *name = weft_archive_text(archive, row->name);
		g_autofree char *kept = row->kind == WEFT_LOCATION_PROCESS
						? g_strdup_printf("rank %u", seating->ranks[i])
						: g_strdup_printf("thread %u", row->thread);

		lost += row->kind == WEFT_LOCATION_HOST
				? strlen(name) >= sizeof((struct weft_clog2_uuid *)0)->host
				: strcmp(name, kept) != 0;
		types += row->type &&
			 strcmp(weft_archive_text(archive, row->type), kept_types[row->kind]) != 0;
	}
	weft_export_lose(export, "names of locations", lost);
	weft_export_lose(export, "types of locations", types);
}

bool weft_clog2_seating_make(struct weft_clog2_seating *seating, struct weft_export *export,
			     GError **error)
{
	const uint32_t *counts = export->archive->counts;
	g_autofree bool *used = weft_locations_in_use(export->archive, error);

	*seating = (struct weft_clog2_seating){
		.archive = export->archive,
		.ranks = weft_indices_new(counts[WEFT_LOCATIONS]),
		.threads = weft_indices_new(counts[WEFT_LOCATIONS]),
		.track_threads = weft_indices_new(counts[WEFT_TRACKS]),
		.owners = g_array_new(FALSE, FALSE, sizeof(uint32_t)),
		.most_threads = 1,
		.clubs = g_new0(struct weft_clog2_club, counts[WEFT_COMMUNICATORS] + 1),
		.table = g_array_new(FALSE, FALSE, sizeof(struct weft_clog2_table_entry))};
	if (!used)
		return false;
	give_ranks(seating, used, export);
	give_threads(seating, used, export);
	report_names(seating, export);
	return true;
}

void weft_clog2_seating_clear(struct weft_clog2_seating *seating)
{
	for (uint32_t i = 0; i < seating->archive->counts[WEFT_COMMUNICATORS]; i++)
		g_clear_pointer(&seating->clubs[i].addresses, g_hash_table_unref);
	g_free(seating->clubs);
	g_free(seating->ranks);
	g_free(seating->threads);
	g_free(seating->track_threads);
	g_array_unref(seating->owners);
	g_array_unref(seating->table);
}

bool weft_clog2_address(const struct weft_clog2_seating *seating, uint32_t communicator,
			uint32_t world_rank, int32_t *id, int32_t *rank)
{
	const struct weft_clog2_club *club =
		communicator == WEFT_NONE ? NULL : &seating->clubs[communicator];
	uint32_t found = club && club->addresses
				 ? GPOINTER_TO_UINT(g_hash_table_lookup(
					   club->addresses, GUINT_TO_POINTER(world_rank)))
				 : 0;

	*id = found ? club->group_ids[WEFT_ADDRESS_SIDE(found - 1)] : 0;
	*rank = (int32_t)(found ? WEFT_ADDRESS_RANK(found - 1) : world_rank);
	return found;
}

static int32_t new_id(struct weft_clog2_seating *seating, enum weft_clog2_kind kind,
		      const char *host)
{
	struct weft_clog2_table_entry entry = {.id = (int32_t)seating->table->len, .kind = kind};

	weft_store(entry.uuid.random, sizeof entry.uuid.random, true, seating->table->len + 1);
	g_strlcpy(entry.uuid.host, host, sizeof entry.uuid.host);
	g_array_append_val(seating->table, entry);
	return entry.id;
}

static void announce(const struct weft_clog2_seating *seating, struct weft_sink *sink,
		     uint32_t parent, uint32_t world_rank, enum weft_clog2_action action,
		     int32_t id, int32_t rank)
{
	struct weft_clog2_record record = {
		.header.type = WEFT_CLOG2_COMMUNICATOR,
		.communicator = {
			action, id, rank, (int32_t)world_rank,
			g_array_index(seating->table, struct weft_clog2_table_entry, id).uuid}};

	weft_clog2_address(seating, parent, world_rank, &record.header.communicator,
			   &record.header.rank);
	weft_clog2_put(sink, &record);
}

static const char *host_of(const struct weft_archive *archive, uint32_t location)
{
	while (location != WEFT_NONE && archive->locations[location].kind != WEFT_LOCATION_HOST)
		location = archive->locations[location].parent;
	return location == WEFT_NONE
		       ? ""
		       : weft_archive_text(archive, archive->locations[location].name);
}

static uint32_t member_rank(const struct weft_clog2_seating *seating,
			    const struct weft_member_range *range, uint32_t n)
{
	return seating->ranks[range->location + n * (uint32_t)range->stride];
}

static bool is_world(const struct weft_clog2_seating *seating,
		     const struct weft_member_range *range, const struct weft_member_range *end)
{
	const struct weft_communicator *row = &seating->archive->communicators[range->communicator];

	if (row->sizes[1] > 0 || row->sizes[0] > WEFT_MOST_LOCATIONS ||
	    strcmp(weft_archive_text(seating->archive, row->name), WORLD_NAME) != 0)
		return false;
	for (; range < end; range++)
		for (uint32_t n = 0; n < range->count; n++)
			if (member_rank(seating, range, n) != range->rank + n)
				return false;
	return true;
}

static void add_member(struct weft_clog2_seating *seating, struct weft_sink *sink,
		       const struct weft_member_range *range, uint32_t n)
{
	const struct weft_clog2_club *club = &seating->clubs[range->communicator];
	uint32_t parent = seating->archive->communicators[range->communicator].parent;
	uint32_t world_rank = member_rank(seating, range, n), side = range->side & 1;
	int32_t rank = (int32_t)(range->rank + n);
	bool is_inter = club->id != club->group_ids[0];

	if (world_rank == WEFT_NONE)
		return;
	if (club->id != 0)
		announce(seating, sink, parent, world_rank,
			 is_inter ? WEFT_CLOG2_INTER : WEFT_CLOG2_INTRA, club->id, rank);
	if (is_inter) {
		announce(seating, sink, parent, world_rank, WEFT_CLOG2_LOCAL_GROUP,
			 club->group_ids[side], rank);
		announce(seating, sink, parent, world_rank, WEFT_CLOG2_REMOTE_GROUP,
			 club->group_ids[!side], -1);
	}
	g_hash_table_insert(club->addresses, GUINT_TO_POINTER(world_rank),
			    GUINT_TO_POINTER(WEFT_ADDRESS(side, rank) + 1));
}

/* Takes the ranges of one communicator. Returns whether its name is lost. */
static bool add_club(struct weft_clog2_seating *seating, struct weft_sink *sink,
		     const struct weft_member_range *range, const struct weft_member_range *end)
{
	const struct weft_communicator *row = &seating->archive->communicators[range->communicator];
	struct weft_clog2_club *club = &seating->clubs[range->communicator];
	bool is_inter = row->sizes[1] > 0;

	if (is_world(seating, range, end))
		seating->world_size = MAX(seating->world_size, row->sizes[0]);
	else
		club->id = new_id(seating, is_inter ? WEFT_CLOG2_KIND_INTER : WEFT_CLOG2_KIND_INTRA,
				  "");
	for (int side = 0; side < 2; side++)
		club->group_ids[side] =
			is_inter ? new_id(seating, WEFT_CLOG2_KIND_INTRA, "") : club->id;
	if (!club->addresses)
		club->addresses = g_hash_table_new(NULL, NULL);
	for (; range < end; range++)
		for (uint32_t n = 0; n < range->count; n++)
			add_member(seating, sink, range, n);
	return club->id != 0 && row->name != 0;
}

void weft_clog2_seating_write(struct weft_clog2_seating *seating, struct weft_export *export)
{
	const struct weft_archive *archive = seating->archive;
	const struct weft_member_range *range = archive->member_ranges;
	const struct weft_member_range *last = range + archive->counts[WEFT_MEMBER_RANGES];
	int32_t world = new_id(seating, WEFT_CLOG2_KIND_INTRA, "");
	int64_t unnamed = 0;

	for (guint i = 0; i < seating->owners->len; i++) {
		uint32_t owner = g_array_index(seating->owners, uint32_t, i);
		uint32_t rank = seating->ranks[owner];

		announce(seating, export->sink, WEFT_NONE, rank, WEFT_CLOG2_WORLD, world,
			 (int32_t)rank);
		announce(seating, export->sink, WEFT_NONE, rank, WEFT_CLOG2_SELF,
			 new_id(seating, WEFT_CLOG2_KIND_INTRA, host_of(archive, owner)), 0);
	}
	for (const struct weft_member_range *end = range; range < last; range = end) {
		while (end < last && end->communicator == range->communicator)
			end++;
		unnamed += add_club(seating, export->sink, range, end);
	}
	weft_export_lose(export, "names of communicators", unnamed);
}
