/* The world of all locations that communicate, and the communicators within it. */
#include "formats/otf2/writer/writer.h"

#include "archive/cursor.h"
#include "archive/end.h"

#include <string.h>

/* A group is one record, which must fit in a chunk. */
enum {
	MOST_MEMBERS = 1 << 20
};

struct address {
	uint64_t key; /* communicator << 32 | location */
	uint32_t address;
};

static uint32_t find_address(const struct weft_otf2_writer *writer, uint32_t communicator,
			     uint32_t location)
{
	const struct address *found = g_hash_table_lookup(
		writer->addresses, &(uint64_t){(uint64_t)communicator << 32 | location});

	return found ? found->address : WEFT_NONE;
}

uint32_t weft_otf2_address_of(const struct weft_otf2_writer *writer, uint32_t communicator,
			      uint32_t location)
{
	if (communicator == WEFT_NONE || location == WEFT_NONE)
		return WEFT_NONE;

	const struct weft_location *row = &writer->archive->locations[location];
	uint32_t address = row->kind == WEFT_LOCATION_THREAD
				   ? find_address(writer, communicator, row->parent)
				   : WEFT_NONE;

	return address != WEFT_NONE ? address : find_address(writer, communicator, location);
}

static bool route_by_rank(const struct weft_otf2_writer *writer, const struct weft_message *message,
			  struct weft_otf2_route *route)
{
	uint32_t communicator = message->communicator;
	uint32_t sender = weft_otf2_address_of(writer, communicator, message->send.post_location);
	uint32_t receiver =
		weft_otf2_address_of(writer, communicator, message->receive.done_location);

	*route = (struct weft_otf2_route){communicator, WEFT_ADDRESS_RANK(sender),
					  WEFT_ADDRESS_RANK(receiver), false};
	return sender != WEFT_NONE && receiver != WEFT_NONE &&
	       (WEFT_ADDRESS_SIDE(sender) != WEFT_ADDRESS_SIDE(receiver)) ==
		       (writer->archive->communicators[communicator].sizes[1] > 0);
}

static bool has_both_locations(const struct weft_message *message)
{
	return message->send.post_location != WEFT_NONE &&
	       message->receive.done_location != WEFT_NONE;
}

bool weft_otf2_route_of(const struct weft_otf2_writer *writer, const struct weft_message *message,
			bool matched, struct weft_otf2_route *route)
{
	if (route_by_rank(writer, message, route))
		return true;
	if (!matched || !has_both_locations(message))
		return false;
	*route = (struct weft_otf2_route){writer->archive->counts[WEFT_COMMUNICATORS],
					  writer->lane_of[message->send.post_location],
					  writer->lane_of[message->receive.done_location], true};
	return true;
}

/* The places in the world of one side's members. */
static GArray *place_members(struct weft_otf2_writer *writer, uint32_t communicator, uint32_t side)
{
	GArray *places = g_array_new(FALSE, FALSE, sizeof(uint64_t));
	guint stand_ins = 0;

	for (uint32_t rank = 0; rank < writer->archive->communicators[communicator].sizes[side];
	     rank++) {
		uint32_t member = weft_archive_member(writer->archive, communicator, side, rank);
		struct address address = {(uint64_t)communicator << 32 | member,
					  WEFT_ADDRESS(side, rank)};
		uint64_t place;

		if (member != WEFT_NONE) {
			place = weft_otf2_lane_for(writer, writer->speaker[member]);
			g_hash_table_add(writer->addresses, g_memdup2(&address, sizeof address));
		} else if (stand_ins++ < writer->stand_ins->len) {
			place = g_array_index(writer->stand_ins, uint64_t, stand_ins - 1);
		} else {
			place = weft_otf2_add_lane(writer, WEFT_NONE, WEFT_NONE);
			g_array_append_val(writer->stand_ins, place);
		}
		g_array_append_val(places, place);
	}
	return places;
}

/* A process without spans of its own is its first thread. */
static void choose_speakers(struct weft_otf2_writer *writer)
{
	const struct weft_location *locations = writer->archive->locations;

	for (uint32_t i = 0; i < writer->archive->counts[WEFT_LOCATIONS]; i++) {
		uint32_t parent = locations[i].parent;

		writer->speaker[i] = i;
		if (locations[i].kind == WEFT_LOCATION_THREAD && parent != WEFT_NONE &&
		    locations[parent].kind == WEFT_LOCATION_PROCESS &&
		    writer->speaker[parent] == parent && writer->first_track[parent] == WEFT_NONE)
			writer->speaker[parent] = i;
	}
}

static bool place_link_ends(struct weft_otf2_writer *writer, GError **error)
{
	struct weft_cursor *cursor =
		weft_cursor_open(writer->archive, WEFT_MESSAGES, 0, WEFT_EARLIEST, WEFT_LATEST);
	struct weft_otf2_route route;

	for (const struct weft_message *message; (message = weft_cursor_next(cursor));) {
		if (route_by_rank(writer, message, &route) || !has_both_locations(message))
			continue;
		weft_otf2_lane_for(writer, message->send.post_location);
		weft_otf2_lane_for(writer, message->receive.done_location);
		writer->has_links = true;
	}
	return weft_cursor_close(cursor, error);
}

static bool refuse_size(GError **error)
{
	return weft_fail(error, "OTF2 cannot hold a group of more than %d members", MOST_MEMBERS);
}

bool weft_otf2_plan_ranks(struct weft_otf2_writer *writer, GError **error)
{
	const struct weft_archive *archive = writer->archive;

	choose_speakers(writer);
	/* The worlds first, so that a place is a rank. */
	for (int worlds = 1; worlds >= 0; worlds--) {
		for (uint32_t i = 0; i < archive->counts[WEFT_COMMUNICATORS]; i++) {
			const struct weft_communicator *row = &archive->communicators[i];

			if (MAX(row->sizes[0], row->sizes[1]) > MOST_MEMBERS)
				return refuse_size(error);
			if (worlds !=
			    !strcmp(weft_archive_text(archive, row->name), "MPI_COMM_WORLD"))
				continue;
			g_array_unref(place_members(writer, i, 0));
			g_array_unref(place_members(writer, i, 1));
		}
	}
	for (uint32_t i = 0; i < archive->counts[WEFT_LOCATIONS]; i++)
		if (archive->locations[i].kind == WEFT_LOCATION_PROCESS &&
		    archive->locations[i].rank != WEFT_NONE)
			weft_otf2_lane_for(writer, writer->speaker[i]);
	if (!place_link_ends(writer, error))
		return false;
	writer->world_size = writer->lanes->len;
	return writer->world_size <= MOST_MEMBERS || refuse_size(error);
}

static uint32_t put_group(struct weft_otf2_writer *writer, uint32_t *groups, const char *name,
			  OTF2_GroupType type, const GArray *members)
{
	OTF2_GlobalDefWriter_WriteGroup(
		writer->definitions, *groups, weft_otf2_put_string(writer, name), type,
		OTF2_PARADIGM_MPI, OTF2_GROUP_FLAG_NONE, members->len, (const void *)members->data);
	return (*groups)++;
}

static void put_communicator(struct weft_otf2_writer *writer, uint32_t index, uint32_t *groups)
{
	const struct weft_communicator *row = &writer->archive->communicators[index];
	OTF2_StringRef name = weft_otf2_put_text(writer, row->name);
	OTF2_CommRef parent = row->parent < index ? row->parent : OTF2_UNDEFINED_COMM;
	uint32_t sides[2];

	for (uint32_t side = 0; side < (row->sizes[1] ? 2 : 1); side++) {
		g_autoptr(GArray) members = place_members(writer, index, side);

		sides[side] = put_group(writer, groups, "", OTF2_GROUP_TYPE_COMM_GROUP, members);
	}
	if (row->sizes[1])
		OTF2_GlobalDefWriter_WriteInterComm(writer->definitions, index, name, sides[0],
						    sides[1], parent, OTF2_COMM_FLAG_NONE);
	else
		OTF2_GlobalDefWriter_WriteComm(writer->definitions, index, name, sides[0], parent,
					       OTF2_COMM_FLAG_NONE);
}

void weft_otf2_put_communicators(struct weft_otf2_writer *writer)
{
	g_autoptr(GArray) world = g_array_new(FALSE, FALSE, sizeof(uint64_t));
	uint32_t count = writer->archive->counts[WEFT_COMMUNICATORS], groups = 0;

	for (uint64_t place = 0; place < writer->world_size; place++)
		g_array_append_val(world, place);
	if (world->len > 0 || count > 0)
		put_group(writer, &groups, "", OTF2_GROUP_TYPE_COMM_LOCATIONS, world);
	for (uint32_t i = 0; i < count; i++)
		put_communicator(writer, i, &groups);
	if (writer->has_links)
		OTF2_GlobalDefWriter_WriteComm(
			writer->definitions, count, weft_otf2_put_string(writer, "links"),
			put_group(writer, &groups, "links", OTF2_GROUP_TYPE_COMM_GROUP, world),
			OTF2_UNDEFINED_COMM, OTF2_COMM_FLAG_NONE);
}
