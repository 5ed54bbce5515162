#include "formats/chrome/scanner.h"

#include <string.h>

enum {
	PIECE = 128 * 1024
};

static const char *skip_blanks(const char *text)
{
	for (;;) {
		text += strspn(text, " \t\r\n");

		bool is_block = g_str_has_prefix(text, "/*");
		const char *end = is_block                       ? strstr(text + 2, "*/")
				  : g_str_has_prefix(text, "//") ? strchr(text, '\n')
								 : NULL;

		if (!end)
			return text;
		text = end + 1 + is_block;
	}
}

bool weft_chrome_recognise(const struct weft_input *input)
{
	const char *first = skip_blanks(input->head + weft_mark_size(input->head));
	const char *second = *first ? skip_blanks(first + 1) : first;

	/* The final NUL counts too, for a file that was cut there. */
	return (*first == '{' && strchr("\"}", *second)) ||
	       (*first == '[' && strchr("{[]\"-0123456789", *second));
}

static void begin_json(struct weft_chrome_parser *parser)
{
	g_clear_pointer(&parser->handle, yajl_free);
	parser->handle = yajl_alloc(&weft_chrome_callbacks, NULL, parser);
	yajl_config(parser->handle, yajl_allow_comments, 1);
	/* The builder mends what is not UTF-8. */
	yajl_config(parser->handle, yajl_dont_validate_strings, 1);
}

/* Gets past a bracket that yajl has refused, if that closes the events or the whole file after a
 * comma. yajl cannot go on after an error, so a new one is led to the same place. */
static bool pass_final_comma(struct weft_chrome_parser *parser, char bracket)
{
	bool ends_list = bracket == ']' && parser->mode == WEFT_CHROME_IN_LIST;
	bool ends_file =
		bracket == '}' && parser->mode == WEFT_CHROME_OUTSIDE && parser->depth == 1;
	const char *lead = ends_list && parser->list_depth > 1 ? "{\"\":[]" : "{}";

	if (!ends_list && !ends_file)
		return false;
	parser->mode = WEFT_CHROME_OUTSIDE;
	parser->depth = 0;
	begin_json(parser);
	yajl_parse(parser->handle, (const unsigned char *)lead, strlen(lead));
	return true;
}

/* Lines are counted only now, which keeps that out of the way of sound files. */
static bool fail_at(struct weft_input *input, uint64_t offset, const char *cause, GError **error)
{
	g_autofree char *piece = g_malloc(PIECE);
	int64_t count = 1;

	weft_input_rewind(input);
	input->line = 1;
	for (; offset > 0 && count > 0; offset -= count) {
		count = weft_input_read(input, piece, MIN(offset, PIECE), NULL);
		for (int64_t i = 0; i < count; i++)
			input->line += piece[i] == '\n';
	}
	return weft_input_fail(input, error, "%s", cause);
}

static bool fail_in_syntax(struct weft_input *input, const struct weft_chrome_parser *parser,
			   uint64_t offset, GError **error)
{
	unsigned char *complaint = yajl_get_error(parser->handle, 0, NULL, 0);
	const char *colon = strchr((char *)complaint, ':');
	g_autofree char *cause =
		parser->depth == 0 && !parser->found_events
			? g_strdup("this JSON is not a trace, which is one list of events, or one "
				   "object with \"traceEvents\"")
			: g_strconcat("not valid JSON", colon, NULL);

	yajl_free_error(parser->handle, complaint);
	return fail_at(input, offset, g_strchomp(cause), error);
}

static bool parse_piece(struct weft_input *input, struct weft_chrome_parser *parser, GError **error)
{
	while (yajl_parse(parser->handle, parser->piece, parser->piece_size) != yajl_status_ok) {
		size_t used = MIN(yajl_get_bytes_consumed(parser->handle), parser->piece_size);

		parser->piece_offset += used;
		if (parser->error)
			return fail_at(input,
				       parser->mode == WEFT_CHROME_OUTSIDE ? parser->piece_offset
									   : parser->event_offset,
				       parser->error->message, error);
		if (used == 0 || !pass_final_comma(parser, (char)parser->piece[used - 1]))
			return fail_in_syntax(input, parser, parser->piece_offset, error);
		parser->piece += used;
		parser->piece_size -= used;
	}
	parser->piece_offset += parser->piece_size;
	return true;
}

static bool parse_file(struct weft_input *input, struct weft_chrome_parser *parser, GError **error)
{
	g_autoptr(GByteArray) piece = g_byte_array_new();
	uint64_t stalled = 0; /* bytes since the last whole event or value */

	for (size_t skipped = parser->piece_offset = weft_mark_size(input->head);; skipped = 0) {
		/* yajl reads a split token again from its start, so pieces grow with it. */
		size_t size = CLAMP(stalled / 2, PIECE, WEFT_CHROME_LONGEST_VALUE / 8);
		int64_t count = weft_input_read(input, g_byte_array_set_size(piece, size)->data,
						size, error);

		if (count <= (int64_t)skipped)
			return count >= 0;
		parser->piece = piece->data + skipped;
		parser->piece_size = count - skipped;
		parser->advanced = false;
		if (!parse_piece(input, parser, error))
			return false;
		stalled = parser->advanced ? 0 : stalled + count;
		if (stalled > WEFT_CHROME_LONGEST_VALUE) {
			g_autofree char *cause =
				g_strdup_printf("an event or a value is longer than %d MiB",
						WEFT_CHROME_LONGEST_VALUE >> 20);

			return fail_at(input, parser->piece_offset - stalled, cause, error);
		}
	}
}

bool weft_chrome_scan(struct weft_input *input, struct weft_chrome_listener listener,
		      enum weft_chrome_ending *ending, GError **error)
{
	struct weft_chrome_parser *parser = weft_chrome_parser_new(listener);

	begin_json(parser);

	bool done = parse_file(input, parser, error);

	*ending = parser->depth == 0 ? WEFT_CHROME_WHOLE
		  : parser->depth == 1 && parser->mode == WEFT_CHROME_IN_LIST
			  ? WEFT_CHROME_UNCLOSED
			  : WEFT_CHROME_CUT_SHORT;
	if (done && !parser->found_events)
		done = weft_fail(error, "%s is JSON, but %s \"traceEvents\"", input->path,
				 parser->depth ? "is cut short before any list of"
					       : "not a trace: it has no list of");
	weft_chrome_parser_free(parser);
	return done;
}
