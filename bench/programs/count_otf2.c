/* Counts the sends in an OTF2 trace, to check a peer's work. Usage: count_otf2 FILE.otf2 */
#include <otf2/otf2.h>
#include <stdio.h>

/* The callbacks' parameters are OTF2's choice. */
#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters)

static unsigned long sends;

static OTF2_CallbackCode count_send(OTF2_LocationRef location, OTF2_TimeStamp time,
				    uint64_t position, void *data, OTF2_AttributeList *attributes,
				    uint32_t receiver, OTF2_CommRef communicator, uint32_t tag,
				    uint64_t bytes)
{
	sends++;
	return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode read_location(void *reader, OTF2_LocationRef location, OTF2_StringRef name,
				       OTF2_LocationType type, uint64_t declared_events,
				       OTF2_LocationGroupRef group)
{
	OTF2_EvtReader *events = OTF2_Reader_GetEvtReader(reader, location);
	OTF2_EvtReaderCallbacks *callbacks = OTF2_EvtReaderCallbacks_New();
	uint64_t count;

	OTF2_EvtReaderCallbacks_SetMpiSendCallback(callbacks, count_send);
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
	OTF2_Reader_SetSerialCollectiveCallbacks(reader);

	OTF2_GlobalDefReader *definitions = OTF2_Reader_GetGlobalDefReader(reader);
	OTF2_GlobalDefReaderCallbacks *callbacks = OTF2_GlobalDefReaderCallbacks_New();

	OTF2_GlobalDefReaderCallbacks_SetLocationCallback(callbacks, read_location);
	OTF2_Reader_RegisterGlobalDefCallbacks(reader, definitions, callbacks, reader);
	OTF2_GlobalDefReaderCallbacks_Delete(callbacks);
	OTF2_ErrorCode status = OTF2_Reader_ReadAllGlobalDefinitions(reader, definitions, &count);

	OTF2_Reader_Close(reader);
	printf("%lu sends\n", sends);
	return status != OTF2_SUCCESS;
}
