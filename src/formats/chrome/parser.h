/* Gathers yajl's tokens into events. */
#pragma once

#include "formats/chrome/event.h"

#include <yajl/yajl_parse.h>

/* A failure's message gives the cause alone. */
struct weft_chrome_listener {
	bool (*event)(void *context, const struct weft_chrome_event *event, GError **error);
	bool (*definition)(void *context, const struct weft_chrome_event *event, GError **error);
	/* A value beside the lists, in the top-level `member`: directly, where `key` is NULL, or
	 * one level down. `text` is empty for an object or a list. */
	void (*outer)(void *context, const char *member, const char *key, const char *text);
	void *context;
};

enum weft_chrome_mode {
	WEFT_CHROME_OUTSIDE,
	WEFT_CHROME_IN_LIST,
	WEFT_CHROME_IN_EVENT,
	WEFT_CHROME_IN_ARGS,
	WEFT_CHROME_IN_ARGUMENT_LIST,
	WEFT_CHROME_IN_FIELD, /* whose value is an object or a list */
};

struct weft_chrome_parser {
	struct weft_chrome_listener listener;
	yajl_handle handle;
	const unsigned char *piece; /* that yajl is working on */
	size_t piece_size;
	uint64_t piece_offset, event_offset; /* in the file */
	bool advanced;                       /* a value has been put behind */
	GError *error;

	enum weft_chrome_mode mode;
	uint32_t depth, list_depth, argument_list_depth;
	bool found_events, in_definitions;
	enum weft_chrome_field field; /* whose value comes next */
	uint32_t set_fields;          /* a bit for each */
	bool in_id2;
	GString *member, *path;
	GArray *prefixes; /* the length of `path` for each object open in args */
	uint32_t argument_list_offset;
	struct weft_chrome_event event;
};

/* Their context is the parser. */
extern const yajl_callbacks weft_chrome_callbacks;

struct weft_chrome_parser *weft_chrome_parser_new(struct weft_chrome_listener listener);
void weft_chrome_parser_free(struct weft_chrome_parser *parser);
