/* How Weft keeps, in attributes, properties and descriptions, what OTF2 has no field for. */
#pragma once

#include "archive/model.h"

#include <stdbool.h>

/* Properties of the archive. The first is the time of the global offset, and tells that Weft wrote
 * the archive. */
#define WEFT_OTF2_START "WEFT::START"
#define WEFT_OTF2_COMPLETE "WEFT::COMPLETE"
#define WEFT_OTF2_COMMAND "WEFT::COMMAND"
#define WEFT_OTF2_FILTERS "WEFT::FILTERS"
#define WEFT_OTF2_DROPPED "WEFT::DROPPED"
#define WEFT_OTF2_CLOCK_ERROR "WEFT::CLOCK_ERROR"

/* Properties of system tree nodes, location groups and locations; and of calling contexts. */
#define WEFT_OTF2_LOCATION "weft::location"
#define WEFT_OTF2_TRACK "weft::track"
#define WEFT_OTF2_CODE "weft::code"

/* Attributes of records, all 64-bit integers. */
enum weft_otf2_mark {
	WEFT_OTF2_FLAGS, /* on a leave: weft_span_flags; on a collective: those below */
	WEFT_OTF2_CALLS,
	WEFT_OTF2_IDLE,
	WEFT_OTF2_EVENT, /* on a parameter: it is an event, of this region */
	WEFT_OTF2_CAUSE, /* of a gap */
	WEFT_OTF2_INSTANCE,
	WEFT_OTF2_PATTERN,
	WEFT_OTF2_OPERATION, /* the region of a collective */
	/* Where the order of posting would not pair a message again, one of its records has all
	 * its fields. This gives their table, or is 0 on its other records. */
	WEFT_OTF2_MESSAGE,
	WEFT_OTF2_FIRST_FIELD,
	WEFT_OTF2_MARKS = WEFT_OTF2_FIRST_FIELD + 14,
};

enum {
	WEFT_OTF2_NO_POST_SPAN = 1,
	WEFT_OTF2_NO_DONE_SPAN = 2
};

const char *weft_otf2_mark_name(enum weft_otf2_mark mark);

/* A field of a message. WEFT_NONE is -1, which is also what a field that is left out means. */
int64_t weft_otf2_field_get(const struct weft_message *message, enum weft_otf2_mark mark);
void weft_otf2_field_set(struct weft_message *message, enum weft_otf2_mark mark, int64_t value);

/* The description of a region (its paradigm and type), or of a key (its value's type and unit). */
struct weft_otf2_note {
	uint32_t kind, colour;
	const char *text;
};

/* The caller frees what is printed. What is parsed points into the text. */
char *weft_otf2_note_print(struct weft_otf2_note note);
bool weft_otf2_note_parse(const char *text, struct weft_otf2_note *note);

/* All but the name. */
char *weft_otf2_location_print(uint32_t index, const struct weft_location *location,
			       const char *type);
bool weft_otf2_location_parse(const char *text, uint32_t *index, struct weft_location *location,
			      const char **type);

/* Takes `count` decimal numbers, each with a space after it. Returns the rest, or NULL. */
const char *weft_otf2_numbers_parse(const char *text, int64_t *numbers, int count);

/* OTF2's collective operations that are more than the making or freeing of something, in its order.
 */
enum {
	WEFT_OTF2_OPERATIONS = 17
};

extern const char *const weft_otf2_operations[WEFT_OTF2_OPERATIONS];
