#include "formats/chrome/parser.h"

enum {
	DEEPEST_JSON = 10000,
	FIRST_ARGUMENT_ROOM = 64,
};

static G_GNUC_NO_INLINE void make_room(struct weft_chrome_parser *parser, uint32_t arguments)
{
	parser->argument_room = arguments;
	parser->event =
		g_realloc(parser->event,
			  sizeof *parser->event + arguments * sizeof *parser->event->arguments);
}

struct weft_chrome_parser *weft_chrome_parser_new(struct weft_chrome_listener listener)
{
	struct weft_chrome_parser *parser = g_new0(struct weft_chrome_parser, 1);

	parser->listener = listener;
	parser->member = g_string_new(NULL);
	make_room(parser, FIRST_ARGUMENT_ROOM);
	*parser->event = (struct weft_chrome_event){.text = &parser->text};
	*weft_chrome_room(&parser->text, 1) = '\0';
	weft_chrome_room(&parser->path, 0);
	return parser;
}

void weft_chrome_parser_free(struct weft_chrome_parser *parser)
{
	g_clear_pointer(&parser->handle, yajl_free);
	g_clear_error(&parser->error);
	g_string_free(parser->member, TRUE);
	g_free(parser->path.str);
	g_free(parser->prefixes.str);
	g_free(parser->text.str);
	g_free(parser->event);
	g_free(parser);
}

const char *weft_chrome_argument(const struct weft_chrome_event *event, const char *name)
{
	for (uint32_t i = 0; i < event->argument_count; i++)
		if (strcmp(weft_chrome_text(event, event->arguments[i].name), name) == 0)
			return weft_chrome_text(event, event->arguments[i].value);
	return NULL;
}

static inline enum weft_chrome_field field_of(const void *key, size_t size)
{
	static const struct {
		const char *name;
		enum weft_chrome_field field;
	} known[] = {
		{"ph", WEFT_CHROME_PH},           {"ts", WEFT_CHROME_TS},
		{"pid", WEFT_CHROME_PID},         {"tid", WEFT_CHROME_TID},
		{"name", WEFT_CHROME_NAME},       {"dur", WEFT_CHROME_DUR},
		{"cat", WEFT_CHROME_CAT},         {"args", WEFT_CHROME_ARGS},
		{"id", WEFT_CHROME_ID},           {"weft", WEFT_CHROME_WEFT},
		{"bp", WEFT_CHROME_BP},           {"s", WEFT_CHROME_S},
		{"tts", WEFT_CHROME_TTS},         {"tdur", WEFT_CHROME_TDUR},
		{"id2", WEFT_CHROME_ID2},         {"scope", WEFT_CHROME_SCOPE},
		{"cname", WEFT_CHROME_CNAME},     {"bind_id", WEFT_CHROME_BIND_ID},
		{"flow_in", WEFT_CHROME_FLOW_IN}, {"flow_out", WEFT_CHROME_FLOW_OUT},
		{"sf", WEFT_CHROME_STACK},        {"stack", WEFT_CHROME_STACK},
	};

	/* Unrolled, each turn is a comparison or two with constants. */
#pragma GCC unroll 32
	for (size_t i = 0; i < G_N_ELEMENTS(known); i++)
		if (size == strlen(known[i].name) &&
		    memcmp(key, known[i].name, strlen(known[i].name)) == 0)
			return known[i].field;
	return WEFT_CHROME_OTHER;
}

/* Only what yajl has unescaped, in a buffer of its own, can hold a NUL. A byte that is no UTF-8
 * later becomes the replacement character. */
static G_GNUC_NO_INLINE void copy_unescaped(char *to, const char *from, size_t size)
{
	for (size_t i = 0; i < size; i++)
		to[i] = (char)(from[i] ? from[i] : '\xfe');
}

static inline void copy_token(const struct weft_chrome_parser *parser, char *to, const void *bytes,
			      size_t size)
{
	if (G_LIKELY((uintptr_t)bytes - (uintptr_t)parser->piece < parser->piece_size))
		weft_chrome_copy(to, bytes, size);
	else
		copy_unescaped(to, bytes, size);
}

static inline struct weft_chrome_value keep(struct weft_chrome_parser *parser, const void *bytes,
					    size_t size, enum weft_chrome_type type)
{
	GString *text = &parser->text;
	struct weft_chrome_value value = {text->len, size, type};
	char *copy = weft_chrome_room(text, size + 1);

	copy_token(parser, copy, bytes, size);
	copy[size] = '\0';
	return value;
}

static inline struct weft_chrome_value keep_path(struct weft_chrome_parser *parser)
{
	GString *text = &parser->text;
	const GString *path = &parser->path;
	struct weft_chrome_value name = {text->len, path->len, WEFT_CHROME_STRING};

	*weft_chrome_copy(weft_chrome_room(text, path->len + 1), path->str, path->len) = '\0';
	return name;
}

static inline uint64_t position(const struct weft_chrome_parser *parser)
{
	return parser->piece_offset + yajl_get_bytes_consumed(parser->handle);
}

static bool within_limit(struct weft_chrome_parser *parser)
{
	return parser->text.len + parser->path.len <= WEFT_CHROME_LONGEST_VALUE ||
	       weft_fail(&parser->error, "the event is longer than %d MiB",
			 WEFT_CHROME_LONGEST_VALUE >> 20);
}

static bool add_argument(struct weft_chrome_parser *parser, struct weft_chrome_value value)
{
	if (G_UNLIKELY(parser->event->argument_count == parser->argument_room))
		make_room(parser, 2 * parser->argument_room);
	parser->event->arguments[parser->event->argument_count++] =
		(struct weft_chrome_argument){keep_path(parser), value};
	return within_limit(parser);
}

/* Spells a token of a list in args again. */
static bool respell(struct weft_chrome_parser *parser, const void *bytes, size_t size, bool quoted)
{
	GString *text = &parser->text;

	if (text->len > parser->argument_list_offset && !strchr("[{:", text->str[text->len - 1]))
		weft_encode_literal(text, ",");
	if (quoted) {
		g_autofree char *valid = g_utf8_make_valid(bytes, (gssize)size);

		weft_encode_text(text, WEFT_FORMAT_JSON, valid);
	} else {
		weft_encode_bytes(text, bytes, size);
	}
	return within_limit(parser);
}

static bool tell_outer(struct weft_chrome_parser *parser, const void *bytes, size_t size)
{
	parser->advanced = true;
	if (parser->depth == 1 || parser->depth == 2) {
		g_autofree char *text = g_strndup(bytes, size);

		parser->listener.outer(parser->listener.context, parser->member->str,
				       parser->depth == 2 ? parser->path.str : NULL, text);
	}
	return true;
}

static bool refuse_item(struct weft_chrome_parser *parser)
{
	parser->event->offset = position(parser);
	return weft_fail(&parser->error,
			 "this JSON is not a list of trace events, which are objects");
}

static G_GNUC_NO_INLINE bool take_other(struct weft_chrome_parser *parser, const void *bytes,
					size_t size, enum weft_chrome_type type)
{
	switch (parser->mode) {
	case WEFT_CHROME_IN_ARGS:
		return add_argument(parser, keep(parser, bytes, size, type));
	case WEFT_CHROME_IN_ARGUMENT_LIST:
		return respell(parser, bytes, size, type == WEFT_CHROME_STRING);
	case WEFT_CHROME_IN_FIELD:
		if (parser->in_id2)
			parser->event->fields[parser->field] = keep(parser, bytes, size, type);
		return true;
	case WEFT_CHROME_IN_LIST:
		return refuse_item(parser);
	default:
		return tell_outer(parser, bytes, size);
	}
}

static inline int take(struct weft_chrome_parser *parser, const void *bytes, size_t size,
		       enum weft_chrome_type type)
{
	if (parser->mode != WEFT_CHROME_IN_EVENT)
		return take_other(parser, bytes, size, type);
	parser->event->fields[parser->field] = keep(parser, bytes, size, type);
	return true;
}

static int on_null(void *context)
{
	struct weft_chrome_parser *parser = context;

	return parser->mode == WEFT_CHROME_IN_EVENT ||
	       take_other(parser, "null", strlen("null"), WEFT_CHROME_WORD);
}

static int on_boolean(void *parser, int value)
{
	static const char words[][WEFT_CHROME_SLACK] = {"false", "true"};

	return take(parser, words[!!value], strlen(words[!!value]), WEFT_CHROME_WORD);
}

static int on_number(void *context, const char *digits, size_t size)
{
	struct weft_chrome_parser *parser = context;

	/* A pid or an id that has been through a data frame comes back as 7.0. */
	if (parser->mode == WEFT_CHROME_IN_EVENT && size > 2 &&
	    memcmp(digits + size - 2, ".0", 2) == 0)
		size -= 2;
	return take(parser, digits, size, WEFT_CHROME_NUMBER);
}

static int on_string(void *parser, const unsigned char *bytes, size_t size)
{
	return take(parser, bytes, size, WEFT_CHROME_STRING);
}

static G_GNUC_NO_INLINE bool take_other_key(struct weft_chrome_parser *parser, const char *key,
					    size_t size)
{
	if (parser->mode == WEFT_CHROME_IN_ARGS) {
		parser->path.len = G_STRUCT_MEMBER(gsize, parser->prefixes.str,
						   parser->prefixes.len - sizeof(gsize));
		copy_token(parser, weft_chrome_room(&parser->path, size), key, size);
	} else if (parser->mode == WEFT_CHROME_IN_ARGUMENT_LIST) {
		if (!respell(parser, key, size, true))
			return false;
		weft_encode_literal(&parser->text, ":");
	} else if (parser->mode == WEFT_CHROME_IN_FIELD) {
		parser->field = size == strlen("local") ? WEFT_CHROME_LOCAL_ID : WEFT_CHROME_ID;
		parser->event->named_fields |= 1U << parser->field;
	} else if (parser->depth <= 2) {
		g_string_truncate(&parser->path, 0);
		g_string_append_len(parser->depth == 1 ? g_string_truncate(parser->member, 0)
						       : &parser->path,
				    key, (gssize)size);
	}
	return true;
}

static int on_key(void *context, const unsigned char *key, size_t size)
{
	struct weft_chrome_parser *parser = context;

	if (parser->mode != WEFT_CHROME_IN_EVENT)
		return take_other_key(parser, (const char *)key, size);
	parser->field = field_of(key, size);
	parser->event->named_fields |= 1U << parser->field;
	return true;
}

static void begin_event(struct weft_chrome_parser *parser)
{
	struct weft_chrome_event *event = parser->event;

	parser->mode = WEFT_CHROME_IN_EVENT;
	parser->event->offset = position(parser);
	if (!parser->is_partial)
		parser->text.len = 1;
	event->argument_count = 0;
	/* Only those that were set: clearing them all takes longer than parsing one. */
	for (uint32_t named = event->named_fields; named; named &= named - 1)
		event->fields[__builtin_ctz(named)] = (struct weft_chrome_value){0};
	event->named_fields = 0;
}

static void begin_outer(struct weft_chrome_parser *parser, bool is_list)
{
	const char *member = parser->depth == 1 ? parser->member->str : "";
	bool events = parser->depth == 0 || strcmp(member, "traceEvents") == 0;

	if (is_list && (events || (strcmp(member, "weft") == 0 && !parser->found_events))) {
		parser->mode = WEFT_CHROME_IN_LIST;
		parser->list_depth = parser->depth + 1;
		parser->found_events |= events;
		parser->in_definitions = !events;
	} else {
		tell_outer(parser, "", 0);
	}
}

static inline void open_prefix(struct weft_chrome_parser *parser)
{
	weft_encode_bytes(&parser->prefixes, &parser->path.len, sizeof parser->path.len);
}

static void begin_field(struct weft_chrome_parser *parser, bool is_list)
{
	if (parser->field == WEFT_CHROME_ARGS && !is_list) {
		parser->mode = WEFT_CHROME_IN_ARGS;
		parser->path.len = 0;
		open_prefix(parser);
	} else {
		parser->mode = WEFT_CHROME_IN_FIELD;
		parser->in_id2 = parser->field == WEFT_CHROME_ID2 && !is_list;
		parser->event->fields[parser->field] =
			(struct weft_chrome_value){.type = WEFT_CHROME_COMPOUND};
	}
}

static inline bool begin(struct weft_chrome_parser *parser, bool is_list)
{
	bool fine = true;

	if (parser->mode == WEFT_CHROME_IN_LIST) {
		begin_event(parser);
		fine = !is_list || refuse_item(parser);
	} else if (parser->mode == WEFT_CHROME_IN_EVENT) {
		begin_field(parser, is_list);
	} else if (parser->mode == WEFT_CHROME_IN_ARGS && !is_list) {
		weft_encode_literal(&parser->path, ".");
		open_prefix(parser);
	} else if (parser->mode == WEFT_CHROME_IN_ARGS) {
		parser->mode = WEFT_CHROME_IN_ARGUMENT_LIST;
		parser->argument_list_depth = parser->depth;
		parser->argument_list_offset = parser->text.len;
	} else if (parser->mode == WEFT_CHROME_OUTSIDE) {
		begin_outer(parser, is_list);
	}
	if (parser->mode == WEFT_CHROME_IN_ARGUMENT_LIST)
		fine = respell(parser, is_list ? "[" : "{", 1, false);
	if (parser->depth < WEFT_CHROME_KNOWN_LEVELS)
		parser->lists = (parser->lists & ~(UINT64_C(1) << parser->depth)) |
				(uint64_t)is_list << parser->depth;
	return fine &&
	       (++parser->depth <= DEEPEST_JSON ||
		weft_fail(&parser->error, "the JSON is nested more than %d deep", DEEPEST_JSON));
}

static bool end_in_argument_list(struct weft_chrome_parser *parser, bool is_list)
{
	GString *text = &parser->text;
	uint32_t offset = parser->argument_list_offset;

	weft_encode_literal(text, is_list ? "]" : "}");
	if (parser->depth > parser->argument_list_depth)
		return true;
	parser->mode = WEFT_CHROME_IN_ARGS;
	*weft_chrome_room(text, 1) = '\0';
	return add_argument(parser, (struct weft_chrome_value){offset, text->len - 1 - offset,
							       WEFT_CHROME_COMPOUND});
}

static inline bool end(struct weft_chrome_parser *parser, bool is_list)
{
	parser->depth--;
	switch (parser->mode) {
	case WEFT_CHROME_IN_EVENT:
		parser->mode = WEFT_CHROME_IN_LIST;
		parser->event_end = position(parser);
		return within_limit(parser) && weft_chrome_parser_give(parser, parser->event);
	case WEFT_CHROME_IN_ARGUMENT_LIST:
		return end_in_argument_list(parser, is_list);
	case WEFT_CHROME_IN_ARGS:
		parser->prefixes.len -= sizeof(gsize);
		G_GNUC_FALLTHROUGH;
	case WEFT_CHROME_IN_FIELD:
		if (parser->depth == parser->list_depth + 1)
			parser->mode = WEFT_CHROME_IN_EVENT;
		return true;
	default:
		parser->mode = WEFT_CHROME_OUTSIDE;
		return !parser->is_partial;
	}
}

static int on_object(void *parser)
{
	return begin(parser, false);
}

static int on_object_end(void *parser)
{
	return end(parser, false);
}

static int on_list(void *parser)
{
	return begin(parser, true);
}

static int on_list_end(void *parser)
{
	return end(parser, true);
}

const yajl_callbacks weft_chrome_callbacks = {.yajl_null = on_null,
					      .yajl_boolean = on_boolean,
					      .yajl_number = on_number,
					      .yajl_string = on_string,
					      .yajl_start_map = on_object,
					      .yajl_map_key = on_key,
					      .yajl_end_map = on_object_end,
					      .yajl_start_array = on_list,
					      .yajl_end_array = on_list_end};
