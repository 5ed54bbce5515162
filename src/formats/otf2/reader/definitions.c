/* Keeps the global definitions. Strings are read in a pass of their own, since some producers
 * write them after their use. */
#include "formats/otf2/reader/trace.h"

#include <inttypes.h>
#include <string.h>

#define UNUSED G_GNUC_UNUSED
#define DEFINITION(name, ...) static OTF2_CallbackCode name(void *trace, __VA_ARGS__)
#define TEXT(id) weft_otf2_string(trace, id)
#define KEEP(table, type, ...)                                                                     \
	keep(trace, table, g_memdup2(&(struct type){__VA_ARGS__}, sizeof(struct type)))

const char *weft_otf2_string(const struct weft_otf2_trace *trace, uint32_t id)
{
	const struct weft_otf2_string *string = weft_otf2_find(trace, WEFT_OTF2_STRINGS, id);

	return string ? string->bytes : "";
}

weft_text weft_otf2_text(const struct weft_otf2_trace *trace, uint32_t id)
{
	struct weft_otf2_string *string = weft_otf2_find(trace, WEFT_OTF2_STRINGS, id);

	if (string && !string->text && string->bytes[0])
		string->text = weft_builder_text(trace->builder, string->bytes);
	return string ? string->text : 0;
}

/* Of two with one id, the first counts. */
static OTF2_CallbackCode keep(struct weft_otf2_trace *trace, enum weft_otf2_table table, void *row)
{
	if (g_hash_table_contains(trace->by_id[table], row)) {
		g_free(row);
	} else {
		g_hash_table_add(trace->by_id[table], row);
		g_ptr_array_add(trace->rows[table], row);
	}
	return OTF2_CALLBACK_SUCCESS;
}

/* For a row that ends in an array. */
static void *extend(const void *row, size_t size, size_t offset, const void *tail, size_t tail_size)
{
	char *copy = memcpy(g_malloc(size + tail_size), row, size);

	if (tail_size > 0)
		memcpy(copy + offset, tail, tail_size);
	return copy;
}

#define EXTEND(row, field, tail, count)                                                            \
	extend(&(row), sizeof(row), offsetof(__typeof__(row), field), tail,                        \
	       (count) * sizeof *(row).field)

DEFINITION(on_string, OTF2_StringRef id, const char *bytes)
{
	struct weft_otf2_string string = {.id = id};

	return keep(trace, WEFT_OTF2_STRINGS, EXTEND(string, bytes, bytes, strlen(bytes) + 1));
}

DEFINITION(on_clock, uint64_t resolution, uint64_t offset, UNUSED uint64_t length, uint64_t date)
{
	struct weft_otf2_trace *own = trace;

	own->clock.resolution = resolution;
	own->clock.offset = offset;
	if (date <= 2 * WEFT_FURTHEST_TIME)
		own->import->facts.wall_time_ns = (int64_t)date - own->clock.start;
	return OTF2_CALLBACK_SUCCESS;
}

DEFINITION(on_node, uint32_t id, OTF2_StringRef name, OTF2_StringRef class, uint32_t parent)
{
	return KEEP(WEFT_OTF2_NODES, weft_otf2_container, .id = id, .name = TEXT(name),
		    .class = TEXT(class), .parent = parent);
}

DEFINITION(on_location_group, uint32_t id, OTF2_StringRef name, OTF2_LocationGroupType type,
	   uint32_t node, uint32_t creator)
{
	return KEEP(WEFT_OTF2_LOCATION_GROUPS, weft_otf2_container, .id = id, .name = TEXT(name),
		    .type = type, .parent = node, .creator = creator);
}

DEFINITION(on_location, uint64_t id, OTF2_StringRef name, OTF2_LocationType type, uint64_t events,
	   uint32_t group)
{
	if (id == OTF2_UNDEFINED_LOCATION)
		return OTF2_CALLBACK_SUCCESS;
	return KEEP(WEFT_OTF2_LOCATIONS, weft_otf2_container, .id = id, .name = TEXT(name),
		    .type = type, .parent = group, .declared_events = events);
}

static OTF2_CallbackCode describe(struct weft_otf2_trace *trace, enum weft_otf2_table table,
				  uint64_t id, OTF2_StringRef name, OTF2_Type type,
				  OTF2_AttributeValue value)
{
	void *row = trace->is_wefts && type == OTF2_TYPE_STRING ? weft_otf2_find(trace, table, id)
								: NULL;

	if (row && table == WEFT_OTF2_CONTEXTS) {
		if (strcmp(TEXT(name), WEFT_OTF2_CODE) == 0)
			((struct weft_otf2_context *)row)->code = TEXT(value.stringRef);
	} else if (row && strcmp(TEXT(name), WEFT_OTF2_LOCATION) == 0) {
		((struct weft_otf2_container *)row)->described = TEXT(value.stringRef);
	} else if (row && strcmp(TEXT(name), WEFT_OTF2_TRACK) == 0) {
		((struct weft_otf2_container *)row)->track_name = TEXT(value.stringRef);
	}
	return OTF2_CALLBACK_SUCCESS;
}

#define PROPERTY(callback, id_type, table)                                                         \
	DEFINITION(callback, id_type id, uint32_t name, OTF2_Type type, OTF2_AttributeValue value) \
	{                                                                                          \
		return describe(trace, table, id, name, type, value);                              \
	}

PROPERTY(on_node_property, uint32_t, WEFT_OTF2_NODES)
PROPERTY(on_group_property, uint32_t, WEFT_OTF2_LOCATION_GROUPS)
PROPERTY(on_location_property, uint64_t, WEFT_OTF2_LOCATIONS)
PROPERTY(on_context_property, uint32_t, WEFT_OTF2_CONTEXTS)

DEFINITION(on_region, uint32_t id, OTF2_StringRef name, UNUSED OTF2_StringRef symbol,
	   OTF2_StringRef description, UNUSED OTF2_RegionRole role, OTF2_Paradigm paradigm,
	   UNUSED OTF2_RegionFlag flags, OTF2_StringRef file, uint32_t line, UNUSED uint32_t end)
{
	return KEEP(WEFT_OTF2_REGIONS, weft_otf2_region, .id = id, .name = TEXT(name),
		    .description = TEXT(description), .file = TEXT(file), .line = line,
		    .paradigm = paradigm);
}

DEFINITION(on_source, uint32_t id, OTF2_StringRef file, uint32_t line)
{
	return KEEP(WEFT_OTF2_SOURCES, weft_otf2_source, .id = id, .file = TEXT(file),
		    .line = line);
}

DEFINITION(on_context, uint32_t id, uint32_t region, uint32_t source, uint32_t parent)
{
	return KEEP(WEFT_OTF2_CONTEXTS, weft_otf2_context, .id = id, .region = region,
		    .source = source, .parent = parent);
}

DEFINITION(on_attribute, uint32_t id, OTF2_StringRef name, uint32_t description, OTF2_Type type)
{
	return KEEP(WEFT_OTF2_ATTRIBUTES, weft_otf2_key, .id = id, .name = TEXT(name),
		    .description = TEXT(description), .unit = "", .type = type);
}

DEFINITION(on_parameter, uint32_t id, OTF2_StringRef name, OTF2_ParameterType type)
{
	return KEEP(WEFT_OTF2_PARAMETERS, weft_otf2_key, .id = id, .name = TEXT(name),
		    .description = "", .unit = "",
		    .type = type == OTF2_PARAMETER_TYPE_STRING  ? OTF2_TYPE_STRING
			    : type == OTF2_PARAMETER_TYPE_INT64 ? OTF2_TYPE_INT64
								: OTF2_TYPE_UINT64);
}

DEFINITION(on_metric_member, uint32_t id, OTF2_StringRef name, OTF2_StringRef description,
	   UNUSED OTF2_MetricType source, UNUSED OTF2_MetricMode mode, OTF2_Type type,
	   OTF2_Base base, int64_t exponent, OTF2_StringRef unit)
{
	return KEEP(WEFT_OTF2_METRIC_MEMBERS, weft_otf2_key, .id = id, .name = TEXT(name),
		    .description = TEXT(description), .unit = TEXT(unit), .type = type,
		    .base = base == OTF2_BASE_BINARY ? 2 : 10, .exponent = exponent);
}

DEFINITION(on_metric_class, uint32_t id, uint8_t count, const uint32_t *members,
	   UNUSED OTF2_MetricOccurrence occurrence, UNUSED OTF2_RecorderKind recorder)
{
	struct weft_otf2_metric class = {
		.id = id, .class = id, .scope_kind = OTF2_SCOPE_GROUP, .count = count};

	return keep(trace, WEFT_OTF2_METRICS, EXTEND(class, members, members, count));
}

DEFINITION(on_metric_instance, uint32_t id, uint32_t class, UNUSED uint64_t recorder,
	   OTF2_MetricScope kind, uint64_t scope)
{
	return KEEP(WEFT_OTF2_METRICS, weft_otf2_metric, .id = id, .class = class,
		    .scope_kind = kind, .scope = scope);
}

/* EZTrace gives the world the id of another group. */
DEFINITION(on_group, uint32_t id, OTF2_StringRef name, OTF2_GroupType type, OTF2_Paradigm paradigm,
	   OTF2_GroupFlag flags, uint32_t count, const uint64_t *members)
{
	bool is_world = type == OTF2_GROUP_TYPE_COMM_LOCATIONS;
	struct weft_otf2_group group = {.id = is_world ? paradigm : id,
					.name = TEXT(name),
					.type = type,
					.paradigm = paradigm,
					.flags = flags,
					.count = count};

	return keep(trace, is_world ? WEFT_OTF2_WORLDS : WEFT_OTF2_GROUPS,
		    EXTEND(group, members, members, count));
}

DEFINITION(on_intercommunicator, uint32_t id, OTF2_StringRef name, uint32_t first, uint32_t second,
	   uint32_t parent, UNUSED OTF2_CommFlag flags)
{
	return KEEP(WEFT_OTF2_COMMUNICATORS, weft_otf2_communicator, .id = id, .name = TEXT(name),
		    .group_ids = {first, second}, .parent = parent, .index = WEFT_NONE);
}

DEFINITION(on_communicator, uint32_t id, OTF2_StringRef name, uint32_t group, uint32_t parent,
	   OTF2_CommFlag flags)
{
	return on_intercommunicator(trace, id, name, group, OTF2_UNDEFINED_GROUP, parent, flags);
}

DEFINITION(on_window, uint32_t id, OTF2_StringRef name, uint32_t communicator,
	   UNUSED OTF2_RmaWinFlag flags)
{
	return KEEP(WEFT_OTF2_WINDOWS, weft_otf2_handle, .id = id, .name = TEXT(name),
		    .owner = communicator);
}

DEFINITION(on_file, uint32_t id, OTF2_StringRef name, UNUSED uint32_t scope)
{
	return KEEP(WEFT_OTF2_FILES, weft_otf2_handle, .id = id, .name = TEXT(name));
}

DEFINITION(on_handle, uint32_t id, OTF2_StringRef name, uint32_t file,
	   UNUSED OTF2_IoParadigmRef paradigm, UNUSED OTF2_IoHandleFlag flags,
	   UNUSED uint32_t communicator, UNUSED uint32_t parent)
{
	return KEEP(WEFT_OTF2_HANDLES, weft_otf2_handle, .id = id, .name = TEXT(name),
		    .owner = file);
}

#define SET(record, callback) OTF2_GlobalDefReaderCallbacks_Set##record##Callback(all, callback)

static void want_strings(OTF2_GlobalDefReaderCallbacks *all)
{
	SET(String, on_string);
}

static void want_the_rest(OTF2_GlobalDefReaderCallbacks *all)
{
	SET(ClockProperties, on_clock);
	SET(SystemTreeNode, on_node);
	SET(LocationGroup, on_location_group);
	SET(Location, on_location);
	SET(SystemTreeNodeProperty, on_node_property);
	SET(LocationGroupProperty, on_group_property);
	SET(LocationProperty, on_location_property);
	SET(CallingContextProperty, on_context_property);
	SET(Region, on_region);
	SET(SourceCodeLocation, on_source);
	SET(CallingContext, on_context);
	SET(Attribute, on_attribute);
	SET(Parameter, on_parameter);
	SET(MetricMember, on_metric_member);
	SET(MetricClass, on_metric_class);
	SET(MetricInstance, on_metric_instance);
	SET(Group, on_group);
	SET(Comm, on_communicator);
	SET(InterComm, on_intercommunicator);
	SET(RmaWin, on_window);
	SET(IoRegularFile, on_file);
	SET(IoDirectory, on_file);
	SET(IoHandle, on_handle);
}

static bool read_pass(struct weft_otf2_trace *trace, const char *path, uint64_t records,
		      void (*want)(OTF2_GlobalDefReaderCallbacks *all), GError **error)
{
	OTF2_Reader *reader = weft_otf2_open(trace->path, error);

	if (!reader)
		return false;

	OTF2_GlobalDefReader *file = OTF2_Reader_GetGlobalDefReader(reader);
	OTF2_GlobalDefReaderCallbacks *callbacks = OTF2_GlobalDefReaderCallbacks_New();

	want(callbacks);

	bool done = (file && !OTF2_GlobalDefReader_SetCallbacks(file, callbacks, trace) &&
		     !OTF2_GlobalDefReader_ReadDefinitions(file, records, &records)) ||
		    weft_otf2_fail(error, "read", path);

	OTF2_GlobalDefReaderCallbacks_Delete(callbacks);
	OTF2_Reader_Close(reader);
	return done;
}

bool weft_otf2_definitions_read(struct weft_otf2_trace *trace, GError **error)
{
	g_autofree char *path = g_strconcat(trace->stem, ".def", NULL);
	struct weft_otf2_extent extent;

	for (int table = 0; table < WEFT_OTF2_TABLES; table++) {
		trace->by_id[table] = g_hash_table_new(weft_otf2_hash_id, g_int64_equal);
		trace->rows[table] = g_ptr_array_new_with_free_func(g_free);
	}
	if (!weft_otf2_measure(path, WEFT_OTF2_GLOBAL_DEFINITIONS, trace->anchor.definition_chunk,
			       &extent, error))
		return false;
	if (extent.state == WEFT_OTF2_MISSING)
		return weft_fail(error, "%s is missing; without it, %s means nothing", path,
				 trace->path);
	if (extent.state != WEFT_OTF2_WHOLE)
		return weft_fail(error, "%s: offset %" PRIu64 ": the definitions are %s", path,
				 extent.bytes,
				 extent.state == WEFT_OTF2_CUT ? "cut short" : "damaged");
	return read_pass(trace, path, extent.records, want_strings, error) &&
	       read_pass(trace, path, extent.records, want_the_rest, error);
}

void weft_otf2_definitions_free(struct weft_otf2_trace *trace)
{
	if (!trace->rows[0])
		return;
	WEFT_OTF2_EACH(struct weft_otf2_group, group, trace, WEFT_OTF2_GROUPS) {
		g_clear_pointer(&group->ranks, g_hash_table_unref);
		g_clear_pointer(&group->ranges, g_array_unref);
	}
	for (int table = 0; table < WEFT_OTF2_TABLES; table++) {
		g_hash_table_unref(trace->by_id[table]);
		g_ptr_array_unref(trace->rows[table]);
	}
}
