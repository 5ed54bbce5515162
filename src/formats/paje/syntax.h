/* The kinds of record and the fields that Pajé has, and the fields that Weft adds. */
#pragma once

#include <stdint.h>

enum paje_kind {
	PAJE_CONTAINER_TYPE,
	PAJE_STATE_TYPE,
	PAJE_EVENT_TYPE,
	PAJE_LINK_TYPE,
	PAJE_VARIABLE_TYPE,
	PAJE_TYPE_KINDS,
	PAJE_ENTITY_VALUE = PAJE_TYPE_KINDS,
	PAJE_CREATE,
	PAJE_TRACE_FILE,
	PAJE_UNKNOWN_KIND,

	/* What happens to a container. */
	PAJE_DESTROY,
	PAJE_SET_STATE,
	PAJE_PUSH_STATE,
	PAJE_POP_STATE,
	PAJE_RESET_STATE,
	PAJE_NEW_EVENT,
	PAJE_SET_VARIABLE,
	PAJE_ADD_VARIABLE,
	PAJE_SUB_VARIABLE,
	PAJE_START_LINK,
	PAJE_END_LINK,
	PAJE_KINDS,

	/* Events to other readers. */
	PAJE_GAP = PAJE_KINDS,
	PAJE_COLLECTIVE,
};

enum paje_field {
	PAJE_TIME,
	PAJE_ALIAS,
	PAJE_TYPE,
	PAJE_CONTAINER,
	PAJE_NAME,
	PAJE_VALUE,
	PAJE_KEY,
	PAJE_COLOR,
	PAJE_START_CONTAINER_TYPE,
	PAJE_END_CONTAINER_TYPE,
	PAJE_START_CONTAINER,
	PAJE_END_CONTAINER,
	PAJE_FILENAME,
	PAJE_LINE,
	/* Extra fields, which mean something on a link. */
	PAJE_SIZE,
	PAJE_TAG,

	/* docs/formats/paje.md says where each is used. */
	PAJE_OWN_FIELDS,
	PAJE_NOTE = PAJE_OWN_FIELDS,
	PAJE_LOCATION_KIND,
	PAJE_JOB,
	PAJE_RANK,
	PAJE_THREAD,
	PAJE_TRACKS,
	PAJE_REGION_TYPE,
	PAJE_PARADIGM,
	PAJE_PLAIN,
	PAJE_UNIT,
	PAJE_VALUE_TYPE,
	PAJE_SITE,
	PAJE_FLAGS,
	PAJE_CALLS,
	PAJE_IDLE,
	PAJE_COMMUNICATOR,
	PAJE_SPAN,
	PAJE_OTHER_SPAN,
	PAJE_OTHER_LOCATION,
	PAJE_OTHER_TIME,
	PAJE_RECEIVER,
	PAJE_SENDER,
	PAJE_INSTANCE,
	PAJE_SENT,
	PAJE_RECEIVED,
	PAJE_ROOT,
	PAJE_SIDE,
	PAJE_PATTERN,
	PAJE_CAUSE,
	PAJE_LABEL,
	PAJE_ADDRESS,
	PAJE_MODULE,
	PAJE_BUILD_ID,
	PAJE_FUNCTION,
	PAJE_SOURCE_LINE,
	PAJE_MEMBERS,
	PAJE_REMOTE_MEMBERS,
	PAJE_LOCATION,
	PAJE_FILTERS,
	PAJE_WALL_TIME,
	PAJE_CLOCK_ERROR,
	PAJE_DROPPED,
	PAJE_OPEN_RECEIVES,
	PAJE_RACED,
	PAJE_LEFT_OUT,
	PAJE_TIME_UNIT,
	PAJE_COMPLETE,
	PAJE_FIELDS,
};

/* What a value with a PAJE_NOTE defines. */
enum paje_note {
	PAJE_NOTE_TRACE,
	PAJE_NOTE_WARNING,
	PAJE_NOTE_KEY,
	PAJE_NOTE_SITE,
	PAJE_NOTE_COMMUNICATOR,
	PAJE_NOTE_MEMBER,
	PAJE_NOTE_VALUE,
	PAJE_NOTES,
};

/* Other readers cannot take "", so Weft writes this for it. */
#define PAJE_EMPTY "(none)"

#define PAJE_BIT(field) (UINT32_C(1) << PAJE_##field)

struct paje_kind_syntax {
	const char *name;
	uint32_t required, optional; /* of PAJE_BIT()s */
};

struct paje_field_syntax {
	const char *name, *type;
};

extern const struct paje_kind_syntax weft_paje_kinds[PAJE_KINDS];
extern const struct paje_field_syntax weft_paje_fields[PAJE_FIELDS];

/* Knows the names of all dialects. PAJE_FIELDS for any other name. */
enum paje_field weft_paje_field_named(const char *name);
