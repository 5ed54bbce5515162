/* Prints how often each region of an OTF2 trace is entered, to check a peer's work.
 * Usage: count_otf2 FILE.otf2 */
#include <glib.h>
#include <otf2/otf2.h>
#include <stdio.h>

/* The callbacks' parameters are OTF2's choice. */
#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters)

/* Each is keyed by a reference. */
static GHashTable *strings, *region_names, *entries;

static void *look_up(GHashTable *table, uint32_t reference)
{
	return g_hash_table_lookup(table, GUINT_TO_POINTER(reference));
}

static OTF2_CallbackCode store(GHashTable *table, uint32_t reference, void *value)
{
	g_hash_table_insert(table, GUINT_TO_POINTER(reference), value);
	return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode read_string(void *reader, OTF2_StringRef string, const char *text)
{
	return store(strings, string, (void *)g_intern_string(text));
}

static OTF2_CallbackCode read_region(void *reader, OTF2_RegionRef region, OTF2_StringRef name,
				     OTF2_StringRef canonical_name, OTF2_StringRef description,
				     OTF2_RegionRole role, OTF2_Paradigm paradigm,
				     OTF2_RegionFlag flags, OTF2_StringRef file,
				     uint32_t first_line, uint32_t last_line)
{
	return store(region_names, region, look_up(strings, name));
}

static OTF2_CallbackCode count_entry(OTF2_LocationRef location, OTF2_TimeStamp time,
				     uint64_t position, void *data, OTF2_AttributeList *attributes,
				     OTF2_RegionRef region)
{
	return store(entries, region,
		     GSIZE_TO_POINTER(GPOINTER_TO_SIZE(look_up(entries, region)) + 1));
}

static void print_entries(void *region, void *count, void *data)
{
	printf("%zu %s\n", GPOINTER_TO_SIZE(count),
	       (char *)g_hash_table_lookup(region_names, region));
}

static OTF2_CallbackCode read_location(void *reader, OTF2_LocationRef location, OTF2_StringRef name,
				       OTF2_LocationType type, uint64_t declared_events,
				       OTF2_LocationGroupRef group)
{
	OTF2_EvtReader *events = OTF2_Reader_GetEvtReader(reader, location);
	OTF2_EvtReaderCallbacks *callbacks = OTF2_EvtReaderCallbacks_New();
	uint64_t count;

	OTF2_EvtReaderCallbacks_SetEnterCallback(callbacks, count_entry);
	OTF2_Reader_RegisterEvtCallbacks(reader, events, callbacks, NULL);
	OTF2_EvtReaderCallbacks_Delete(callbacks);
	return OTF2_Reader_ReadAllLocalEvents(reader, events, &count) == OTF2_SUCCESS
		       ? OTF2_CALLBACK_SUCCESS
		       : OTF2_CALLBACK_INTERRUPT;
}

// NOLINTEND(misc-unused-parameters)

int main(int argc, char **argv)
{
	OTF2_Reader *reader = argc == 2 ? OTF2_Reader_Open(argv[1]) : NULL;
	uint64_t count;

	if (!reader)
		return 1;
	strings = g_hash_table_new(NULL, NULL);
	region_names = g_hash_table_new(NULL, NULL);
	entries = g_hash_table_new(NULL, NULL);
	OTF2_Reader_SetSerialCollectiveCallbacks(reader);

	OTF2_GlobalDefReader *definitions = OTF2_Reader_GetGlobalDefReader(reader);
	OTF2_GlobalDefReaderCallbacks *callbacks = OTF2_GlobalDefReaderCallbacks_New();

	OTF2_GlobalDefReaderCallbacks_SetStringCallback(callbacks, read_string);
	OTF2_GlobalDefReaderCallbacks_SetRegionCallback(callbacks, read_region);
	OTF2_GlobalDefReaderCallbacks_SetLocationCallback(callbacks, read_location);
	OTF2_Reader_RegisterGlobalDefCallbacks(reader, definitions, callbacks, reader);
	OTF2_GlobalDefReaderCallbacks_Delete(callbacks);
	OTF2_ErrorCode status = OTF2_Reader_ReadAllGlobalDefinitions(reader, definitions, &count);

	OTF2_Reader_Close(reader);
	g_hash_table_foreach(entries, print_entries, NULL);
	return status != OTF2_SUCCESS;
}
