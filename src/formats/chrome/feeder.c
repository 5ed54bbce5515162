#include "formats/chrome/feeder.h"

static void lead(yajl_handle handle, const char *text)
{
	yajl_parse(handle, (const unsigned char *)text, strlen(text));
}

static bool is_list(const struct weft_chrome_parser *parser, uint32_t level)
{
	return parser->lists >> level & 1;
}

void weft_chrome_feeder_begin(struct weft_chrome_parser *parser)
{
	g_clear_pointer(&parser->handle, yajl_free);
	parser->callbacks = (yajl_callbacks){0};
	parser->handle = yajl_alloc(&parser->callbacks, NULL, parser);
	yajl_config(parser->handle, yajl_allow_comments, 1);
	/* The builder mends what is not UTF-8. */
	yajl_config(parser->handle, yajl_dont_validate_strings, 1);
	for (uint32_t level = 0; level < parser->depth; level++)
		lead(parser->handle, is_list(parser, level) ? "[" : "{\"\":");
	if (parser->depth > 0)
		lead(parser->handle, "\"\"");
	parser->callbacks = weft_chrome_callbacks;
}

static bool is_final_bracket(const struct weft_chrome_parser *parser, char bracket)
{
	return (bracket == ']' && parser->mode == WEFT_CHROME_IN_LIST) ||
	       (bracket == '}' && parser->mode == WEFT_CHROME_OUTSIDE && parser->depth == 1);
}

static char last_sign(const struct weft_chrome_parser *parser, const char *before)
{
	while (before > (const char *)parser->piece)
		if (!g_ascii_isspace(*--before))
			return *before;
	return parser->last_sign;
}

/* The size of the word at `at`, if it is one of Python's and stands where a value belongs; or 0. */
static size_t measure_word(const struct weft_chrome_parser *parser, const char *at, const char *end)
{
	static const char *const words[] = {"NaN", "Infinity", "-Infinity"};
	char sign = last_sign(parser, at);

	if (is_list(parser, parser->depth - 1) ? sign != '[' && sign != ',' : sign != ':')
		return 0;
	for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
		if (strlen(words[i]) <= (size_t)(end - at) &&
		    memcmp(at, words[i], strlen(words[i])) == 0)
			return strlen(words[i]);
	return 0;
}

/* yajl cannot go on after an error, so a new one is led to the same place. Returns where that is to
 * go on, or NULL. */
static const char *forgive(struct weft_chrome_parser *parser, const char *refused, const char *end)
{
	if (parser->depth == 0 || parser->depth > WEFT_CHROME_KNOWN_LEVELS)
		return NULL;

	size_t size = measure_word(parser, refused, end);

	if (size ? !weft_chrome_callbacks.yajl_number(parser, refused, size)
		 : !is_final_bracket(parser, *refused))
		return NULL;
	weft_chrome_feeder_begin(parser);
	return refused + size;
}

bool weft_chrome_feed(struct weft_chrome_parser *parser, const char *bytes, size_t size)
{
	for (const char *end = bytes + size; bytes < end;) {
		parser->piece = (const unsigned char *)bytes;
		parser->piece_size = end - bytes;

		yajl_status status = yajl_parse(parser->handle, parser->piece, parser->piece_size);
		size_t used = MIN(yajl_get_bytes_consumed(parser->handle), parser->piece_size);
		const char *next = status == yajl_status_ok ? end
				   : status == yajl_status_error && used > 0
					   ? forgive(parser, bytes + used - 1, end)
					   : NULL;

		parser->piece_offset += next ? (size_t)(next - bytes) : used;
		if (!next)
			return false;
		parser->last_sign = last_sign(parser, next);
		bytes = next;
	}
	return true;
}
