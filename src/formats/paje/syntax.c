#include "formats/paje/syntax.h"

#include <glib.h>
#include <string.h>

#define NAMED (PAJE_BIT(NAME) | PAJE_BIT(TYPE))
#define LOOKS (PAJE_BIT(ALIAS) | PAJE_BIT(COLOR))
#define PLACED (PAJE_BIT(TIME) | PAJE_BIT(TYPE) | PAJE_BIT(CONTAINER))
#define VALUED (PLACED | PAJE_BIT(VALUE))
#define SOURCE (PAJE_BIT(FILENAME) | PAJE_BIT(LINE))
#define LINKED (PAJE_BIT(TIME) | PAJE_BIT(TYPE) | PAJE_BIT(KEY))
#define HELD (PAJE_BIT(CONTAINER) | PAJE_BIT(VALUE))

const struct paje_kind_syntax weft_paje_kinds[PAJE_KINDS] = {
	[PAJE_CONTAINER_TYPE] = {"PajeDefineContainerType", NAMED, LOOKS},
	[PAJE_STATE_TYPE] = {"PajeDefineStateType", NAMED, LOOKS},
	[PAJE_EVENT_TYPE] = {"PajeDefineEventType", NAMED, LOOKS},
	[PAJE_LINK_TYPE] = {"PajeDefineLinkType", NAMED,
			    LOOKS | PAJE_BIT(START_CONTAINER_TYPE) | PAJE_BIT(END_CONTAINER_TYPE)},
	[PAJE_VARIABLE_TYPE] = {"PajeDefineVariableType", NAMED, LOOKS},
	[PAJE_ENTITY_VALUE] = {"PajeDefineEntityValue", NAMED, LOOKS},
	[PAJE_CREATE] = {"PajeCreateContainer", PLACED | PAJE_BIT(NAME),
			 PAJE_BIT(ALIAS) | PAJE_BIT(FILENAME)},
	[PAJE_TRACE_FILE] = {"PajeTraceFile", 0,
			     PAJE_BIT(FILENAME) | PAJE_BIT(CONTAINER) | PAJE_BIT(TYPE)},
	[PAJE_UNKNOWN_KIND] = {"", 0, 0},
	[PAJE_DESTROY] = {"PajeDestroyContainer", PAJE_BIT(TIME) | PAJE_BIT(NAME),
			  PAJE_BIT(TYPE) | PAJE_BIT(CONTAINER)},
	[PAJE_SET_STATE] = {"PajeSetState", VALUED, SOURCE},
	[PAJE_PUSH_STATE] = {"PajePushState", VALUED, SOURCE},
	[PAJE_POP_STATE] = {"PajePopState", PLACED, PAJE_BIT(VALUE)},
	[PAJE_RESET_STATE] = {"PajeResetState", PLACED, 0},
	[PAJE_NEW_EVENT] = {"PajeNewEvent", VALUED, SOURCE},
	[PAJE_SET_VARIABLE] = {"PajeSetVariable", VALUED, 0},
	[PAJE_ADD_VARIABLE] = {"PajeAddVariable", VALUED, 0},
	[PAJE_SUB_VARIABLE] = {"PajeSubVariable", VALUED, 0},
	[PAJE_START_LINK] = {"PajeStartLink", LINKED | PAJE_BIT(START_CONTAINER), HELD},
	[PAJE_END_LINK] = {"PajeEndLink", LINKED | PAJE_BIT(END_CONTAINER), HELD},
};

const struct paje_field_syntax weft_paje_fields[PAJE_FIELDS] = {
	[PAJE_TIME] = {"Time", "date"},
	[PAJE_ALIAS] = {"Alias", "string"},
	[PAJE_TYPE] = {"Type", "string"},
	[PAJE_CONTAINER] = {"Container", "string"},
	[PAJE_NAME] = {"Name", "string"},
	[PAJE_VALUE] = {"Value", "string"},
	[PAJE_KEY] = {"Key", "string"},
	[PAJE_COLOR] = {"Color", "color"},
	[PAJE_START_CONTAINER_TYPE] = {"StartContainerType", "string"},
	[PAJE_END_CONTAINER_TYPE] = {"EndContainerType", "string"},
	[PAJE_START_CONTAINER] = {"StartContainer", "string"},
	[PAJE_END_CONTAINER] = {"EndContainer", "string"},
	[PAJE_FILENAME] = {"Filename", "string"},
	[PAJE_LINE] = {"Line", "int"},
	[PAJE_SIZE] = {"Size", "int"},
	[PAJE_TAG] = {"Tag", "int"},
	[PAJE_NOTE] = {"WeftNote", "int"},
	[PAJE_LOCATION_KIND] = {"WeftKind", "int"},
	[PAJE_JOB] = {"WeftJob", "int"},
	[PAJE_RANK] = {"WeftRank", "int"},
	[PAJE_THREAD] = {"WeftThread", "int"},
	[PAJE_TRACKS] = {"WeftTracks", "string"},
	[PAJE_REGION_TYPE] = {"WeftType", "string"},
	[PAJE_PARADIGM] = {"WeftParadigm", "int"},
	[PAJE_PLAIN] = {"WeftPlain", "int"},
	[PAJE_UNIT] = {"WeftUnit", "string"},
	[PAJE_VALUE_TYPE] = {"WeftValueType", "int"},
	[PAJE_SITE] = {"WeftSite", "string"},
	[PAJE_FLAGS] = {"WeftFlags", "int"},
	[PAJE_CALLS] = {"WeftCalls", "int"},
	[PAJE_IDLE] = {"WeftIdle", "date"},
	[PAJE_COMMUNICATOR] = {"WeftCommunicator", "int"},
	[PAJE_SPAN] = {"WeftSpan", "int"},
	[PAJE_OTHER_SPAN] = {"WeftOtherSpan", "int"},
	[PAJE_OTHER_LOCATION] = {"WeftOtherLocation", "int"},
	[PAJE_OTHER_TIME] = {"WeftOtherTime", "date"},
	[PAJE_RECEIVER] = {"WeftReceiver", "int"},
	[PAJE_SENDER] = {"WeftSender", "int"},
	[PAJE_INSTANCE] = {"WeftInstance", "int"},
	[PAJE_SENT] = {"WeftSent", "int"},
	[PAJE_RECEIVED] = {"WeftReceived", "int"},
	[PAJE_ROOT] = {"WeftRoot", "int"},
	[PAJE_SIDE] = {"WeftSide", "int"},
	[PAJE_PATTERN] = {"WeftPattern", "int"},
	[PAJE_CAUSE] = {"WeftCause", "int"},
	[PAJE_LABEL] = {"WeftLabel", "string"},
	[PAJE_ADDRESS] = {"WeftAddress", "int"},
	[PAJE_MODULE] = {"WeftModule", "string"},
	[PAJE_BUILD_ID] = {"WeftBuildId", "string"},
	[PAJE_FUNCTION] = {"WeftFunction", "string"},
	[PAJE_SOURCE_LINE] = {"WeftLine", "int"},
	[PAJE_MEMBERS] = {"WeftMembers", "int"},
	[PAJE_REMOTE_MEMBERS] = {"WeftRemoteMembers", "int"},
	[PAJE_LOCATION] = {"WeftLocation", "int"},
	[PAJE_FILTERS] = {"WeftFilters", "string"},
	[PAJE_WALL_TIME] = {"WeftWallTime", "int"},
	[PAJE_CLOCK_ERROR] = {"WeftClockError", "int"},
	[PAJE_DROPPED] = {"WeftDropped", "int"},
	[PAJE_OPEN_RECEIVES] = {"WeftOpenReceives", "int"},
	[PAJE_RACED] = {"WeftRaced", "int"},
	[PAJE_LEFT_OUT] = {"WeftLeftOut", "int"},
	[PAJE_TIME_UNIT] = {"WeftTimeUnit", "string"},
	[PAJE_COMPLETE] = {"WeftComplete", "int"},
};

static const struct {
	const char *name;
	enum paje_field field;
} synonyms[] = {
	{"ContainerType", PAJE_TYPE},
	{"EntityType", PAJE_TYPE},
	{"SourceContainerType", PAJE_START_CONTAINER_TYPE},
	{"DestContainerType", PAJE_END_CONTAINER_TYPE},
	{"SourceContainer", PAJE_START_CONTAINER},
	{"DestContainer", PAJE_END_CONTAINER},
	{"NewName", PAJE_NAME},
	{"NewType", PAJE_ALIAS},
	{"NewValue", PAJE_ALIAS},
	{"NewContainer", PAJE_ALIAS},
	{"NewContainerType", PAJE_TYPE},
	{"LineNumber", PAJE_LINE},
	{"File", PAJE_FILENAME},
	{"FileName", PAJE_FILENAME},
	{"Fname", PAJE_FILENAME},
	{"Lnumber", PAJE_LINE},
	{"size", PAJE_SIZE},
	{"Bytes", PAJE_SIZE},
	{"bytes", PAJE_SIZE},
	{"tag", PAJE_TAG},
	{"MPITAG", PAJE_TAG},
};

enum paje_field weft_paje_field_named(const char *name)
{
	for (enum paje_field field = 0; field < PAJE_FIELDS; field++)
		if (strcmp(name, weft_paje_fields[field].name) == 0)
			return field;
	for (size_t i = 0; i < G_N_ELEMENTS(synonyms); i++)
		if (strcmp(name, synonyms[i].name) == 0)
			return synonyms[i].field;
	return PAJE_FIELDS;
}
