/* OTF2 has nodes, groups beneath those, and locations in the groups, which alone have records. A
 * process is a group, all beneath it locations, and all above it nodes. Anything else that has
 * records is a group of one location. */
#include "formats/otf2/writer/writer.h"

struct role {
	uint32_t process; /* the nearest at or above it, or WEFT_NONE */
	uint32_t node;    /* likewise, as an id */
	uint32_t group;   /* its own id, plus 1 */
	bool has_children;
};

struct tree {
	struct weft_otf2_writer *writer;
	struct role *roles;
	uint32_t nodes, groups;
};

uint32_t weft_otf2_add_lane(struct weft_otf2_writer *writer, uint32_t location, uint32_t track)
{
	struct weft_otf2_lane lane = {.location = location, .track = track};

	return g_array_append_val(writer->lanes, lane)->len - 1;
}

uint32_t weft_otf2_lane_for(struct weft_otf2_writer *writer, uint32_t location)
{
	if (writer->lane_of[location] == WEFT_NONE)
		writer->lane_of[location] =
			weft_otf2_add_lane(writer, location, writer->first_track[location]);
	return writer->lane_of[location];
}

static struct role *find_roles(const struct weft_archive *archive)
{
	struct role *roles = g_new0(struct role, archive->counts[WEFT_LOCATIONS] + 1);

	for (uint32_t i = 0; i < archive->counts[WEFT_LOCATIONS]; i++) {
		uint32_t parent = archive->locations[i].parent;

		roles[i].process = parent == WEFT_NONE ? WEFT_NONE : roles[parent].process;
		if (archive->locations[i].kind == WEFT_LOCATION_PROCESS)
			roles[i].process = i;
		if (parent != WEFT_NONE)
			roles[parent].has_children = true;
	}
	return roles;
}

void weft_otf2_complete_lanes(struct weft_otf2_writer *writer)
{
	g_autofree struct role *roles = find_roles(writer->archive);

	for (uint32_t i = 0; i < writer->archive->counts[WEFT_LOCATIONS]; i++)
		if (writer->first_track[i] != WEFT_NONE ||
		    (roles[i].process != WEFT_NONE &&
		     (roles[i].process != i || !roles[i].has_children)))
			weft_otf2_lane_for(writer, i);
	/* An archive must have a location. */
	if (writer->lanes->len == 0)
		weft_otf2_add_lane(writer, WEFT_NONE, WEFT_NONE);
}

static OTF2_AttributeValue description(struct weft_otf2_writer *writer, uint32_t index)
{
	const struct weft_location *location = &writer->archive->locations[index];
	g_autofree char *text = weft_otf2_location_print(
		index, location, weft_archive_text(writer->archive, location->type));

	return (OTF2_AttributeValue){.stringRef = weft_otf2_put_string(writer, text)};
}

#define DESCRIBE(kind, writer, id, index)                                                          \
	OTF2_GlobalDefWriter_Write##kind##Property(                                                \
		(writer)->definitions, id, weft_otf2_put_string(writer, WEFT_OTF2_LOCATION),       \
		OTF2_TYPE_STRING, description(writer, index))

static void put_nodes(struct tree *tree)
{
	struct weft_otf2_writer *writer = tree->writer;
	OTF2_StringRef root = weft_otf2_put_string(writer, "machine");

	OTF2_GlobalDefWriter_WriteSystemTreeNode(writer->definitions, tree->nodes++, root, root,
						 OTF2_UNDEFINED_SYSTEM_TREE_NODE);
	for (uint32_t i = 0; i < writer->archive->counts[WEFT_LOCATIONS]; i++) {
		const struct weft_location *location = &writer->archive->locations[i];
		struct role *role = &tree->roles[i];

		role->node = location->parent == WEFT_NONE ? 0 : tree->roles[location->parent].node;
		if (role->process != WEFT_NONE ||
		    (writer->lane_of[i] != WEFT_NONE && !role->has_children))
			continue;
		OTF2_GlobalDefWriter_WriteSystemTreeNode(writer->definitions, tree->nodes,
							 weft_otf2_put_text(writer, location->name),
							 weft_otf2_put_text(writer, location->type),
							 role->node);
		role->node = tree->nodes++;
		DESCRIBE(SystemTreeNode, writer, role->node, i);
	}
}

static uint32_t put_group(struct tree *tree, OTF2_StringRef name, uint32_t node)
{
	OTF2_GlobalDefWriter_WriteLocationGroup(tree->writer->definitions, tree->groups, name,
						OTF2_LOCATION_GROUP_TYPE_PROCESS, node,
						OTF2_UNDEFINED_LOCATION_GROUP);
	return tree->groups++;
}

static uint32_t group_for(struct tree *tree, uint32_t location)
{
	struct weft_otf2_writer *writer = tree->writer;
	uint32_t process = tree->roles[location].process;
	uint32_t owner = process == WEFT_NONE ? location : process;
	struct role *role = &tree->roles[owner];

	if (!role->group) {
		role->group = 1 + put_group(tree,
					    weft_otf2_put_text(
						    writer, writer->archive->locations[owner].name),
					    role->node);
		DESCRIBE(LocationGroup, writer, role->group - 1, owner);
	}
	return role->group - 1;
}

static void put_stand_in(struct tree *tree, uint32_t id)
{
	OTF2_StringRef name = weft_otf2_put_string(tree->writer, "untraced");

	OTF2_GlobalDefWriter_WriteLocation(tree->writer->definitions, id, name,
					   OTF2_LOCATION_TYPE_CPU_THREAD, 0,
					   put_group(tree, name, 0));
}

static void put_lane(struct tree *tree, uint32_t id, const struct weft_otf2_lane *lane)
{
	struct weft_otf2_writer *writer = tree->writer;
	const struct weft_archive *archive = writer->archive;
	const char *name = weft_archive_text(archive, archive->locations[lane->location].name);
	const char *track = weft_archive_text(
		archive, lane->track == WEFT_NONE ? 0 : archive->tracks[lane->track].name);
	g_autofree char *label = writer->lane_of[lane->location] == id
					 ? g_strdup(name)
					 : g_strdup_printf("%s: %s", name, track);

	OTF2_GlobalDefWriter_WriteLocation(
		writer->definitions, id, weft_otf2_put_string(writer, label),
		OTF2_LOCATION_TYPE_CPU_THREAD, lane->events, group_for(tree, lane->location));
	DESCRIBE(Location, writer, id, lane->location);
	if (lane->track != WEFT_NONE)
		OTF2_GlobalDefWriter_WriteLocationProperty(
			writer->definitions, id, weft_otf2_put_string(writer, WEFT_OTF2_TRACK),
			OTF2_TYPE_STRING,
			(OTF2_AttributeValue){.stringRef = weft_otf2_put_string(writer, track)});
}

void weft_otf2_put_tree(struct weft_otf2_writer *writer)
{
	g_autofree struct role *roles = find_roles(writer->archive);
	struct tree tree = {.writer = writer, .roles = roles};

	put_nodes(&tree);
	for (uint32_t id = 0; id < writer->lanes->len; id++) {
		const struct weft_otf2_lane *lane =
			&g_array_index(writer->lanes, struct weft_otf2_lane, id);

		if (lane->location == WEFT_NONE)
			put_stand_in(&tree, id);
		else
			put_lane(&tree, id, lane);
	}
	for (uint32_t i = 0; i < writer->archive->counts[WEFT_LOCATIONS]; i++)
		if (roles[i].process == i)
			group_for(&tree, i);
}
