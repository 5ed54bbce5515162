/* One object of a list of events, as it stands in the file. */
#pragma once

#include "archive/error.h"
#include "text/encode.h"

enum {
	WEFT_CHROME_LONGEST_VALUE = 64 << 20,
	WEFT_CHROME_SLACK = 32,
};

enum weft_chrome_type {
	WEFT_CHROME_ABSENT,
	WEFT_CHROME_STRING,
	WEFT_CHROME_NUMBER,
	WEFT_CHROME_WORD, /* true, false or null */
	WEFT_CHROME_COMPOUND,
};

struct weft_chrome_value {
	uint32_t offset; /* in the event's text, where a NUL follows */
	uint32_t size : 29;
	enum weft_chrome_type type : 3;
};

enum weft_chrome_field {
	WEFT_CHROME_PH,
	WEFT_CHROME_NAME,
	WEFT_CHROME_CAT,
	WEFT_CHROME_CNAME,
	WEFT_CHROME_PID,
	WEFT_CHROME_TID,
	WEFT_CHROME_TS,
	WEFT_CHROME_DUR,
	WEFT_CHROME_TTS,
	WEFT_CHROME_TDUR,
	WEFT_CHROME_ID, /* also id2.global */
	WEFT_CHROME_ID2,
	WEFT_CHROME_LOCAL_ID,
	WEFT_CHROME_SCOPE,
	WEFT_CHROME_S,
	WEFT_CHROME_BP,
	WEFT_CHROME_BIND_ID,
	WEFT_CHROME_FLOW_IN,
	WEFT_CHROME_FLOW_OUT,
	WEFT_CHROME_STACK, /* also sf */
	WEFT_CHROME_ARGS,  /* only where it is no object */
	WEFT_CHROME_WEFT,
	WEFT_CHROME_OTHER,
	WEFT_CHROME_FIELDS,
};

/* Objects within args are flattened to names like "outer.inner". A list stays JSON text. */
struct weft_chrome_argument {
	struct weft_chrome_value name, value;
};

struct weft_chrome_event {
	const GString *text;   /* begins with a NUL, so what is absent reads as empty */
	uint64_t offset;       /* in the file */
	uint32_t named_fields; /* a bit for each */
	struct weft_chrome_value fields[WEFT_CHROME_FIELDS];
	uint32_t argument_count;
	struct weft_chrome_argument arguments[];
};

static inline const char *weft_chrome_text(const struct weft_chrome_event *event,
					   struct weft_chrome_value value)
{
	return event->text->str + value.offset;
}

static inline const char *weft_chrome_field(const struct weft_chrome_event *event,
					    enum weft_chrome_field field)
{
	return weft_chrome_text(event, event->fields[field]);
}

static inline bool weft_chrome_has(const struct weft_chrome_event *event,
				   enum weft_chrome_field field)
{
	return event->fields[field].type != WEFT_CHROME_ABSENT;
}

static inline bool weft_chrome_is(const struct weft_chrome_event *event,
				  struct weft_chrome_value value, const char *text)
{
	return value.size == strlen(text) &&
	       memcmp(weft_chrome_text(event, value), text, strlen(text)) == 0;
}

/* Most texts are short, and a copy of a fixed size takes no call. Both sides need the slack. */
static inline char *weft_chrome_copy(char *to, const void *from, size_t size)
{
	if (G_LIKELY(size <= WEFT_CHROME_SLACK))
		memcpy(to, from, WEFT_CHROME_SLACK);
	else
		memcpy(to, from, size);
	return to + size;
}

/* Adds `size` bytes for the caller to fill, with the slack after them. */
static inline char *weft_chrome_room(GString *text, size_t size)
{
	char *room = weft_encode_room(text, size + WEFT_CHROME_SLACK);

	text->len -= WEFT_CHROME_SLACK;
	return room;
}

/* NULL if there is none of that name. */
const char *weft_chrome_argument(const struct weft_chrome_event *event, const char *name);
