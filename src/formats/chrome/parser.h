/* Gathers yajl's tokens into events. */
#pragma once

#include "formats/chrome/event.h"

#include <yajl/yajl_parse.h>

enum {
	WEFT_CHROME_KNOWN_LEVELS = 64
};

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
	yajl_callbacks callbacks;   /* that it calls */
	const unsigned char *piece; /* that yajl is working on */
	size_t piece_size;
	char last_sign;                   /* the last byte before it that is not blank */
	uint64_t piece_offset, event_end; /* in the file */
	bool advanced;                    /* a value has been put behind */
	bool is_partial; /* it has only a part of the list, and keeps the text of all its events */
	GError *error;

	enum weft_chrome_mode mode;
	uint32_t depth, list_depth, argument_list_depth;
	uint64_t lists; /* a bit for each of the outermost levels, set where that is a list */
	bool found_events, in_definitions;
	enum weft_chrome_field field; /* whose value comes next */
	bool in_id2;
	GString *member;
	/* These are not allocated apart, where they would share cache lines with other cores. */
	GString text, path;
	GString prefixes; /* the length of `path` for each object open in args */
	uint32_t argument_list_offset;
	struct weft_chrome_event *event;
	uint32_t argument_room; /* in that */
};

/* Their context is the parser. */
extern const yajl_callbacks weft_chrome_callbacks;

struct weft_chrome_parser *weft_chrome_parser_new(struct weft_chrome_listener listener);
void weft_chrome_parser_free(struct weft_chrome_parser *parser);

/* Hands the listener an object of the list that the parser is in. */
static inline bool weft_chrome_parser_give(struct weft_chrome_parser *parser,
					   const struct weft_chrome_event *event)
{
	const struct weft_chrome_listener *listener = &parser->listener;

	parser->advanced = true;
	return (parser->in_definitions ? listener->definition
				       : listener->event)(listener->context, event, &parser->error);
}
