#include "formats/chrome/scanner.h"

#include "formats/chrome/feeder.h"
#include "formats/chrome/stretch.h"

#include <string.h>

enum {
	PIECE = 128 * 1024,
	AHEAD = 12, /* stretches */
};

struct scan {
	struct weft_input *input;
	struct weft_chrome_parser *parser;
	struct weft_chrome_stretch ring[AHEAD];
	uint64_t read, parsed; /* stretches */
	bool is_all_read;
	uint64_t stalled; /* bytes since the last whole event or value */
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

static bool read_stretch(struct scan *scan, GError **error)
{
	struct weft_chrome_stretch *stretch = &scan->ring[scan->read % AHEAD];
	/* yajl reads a split token again from its start, so stretches grow with it. */
	size_t size = CLAMP(scan->stalled / 2, PIECE, WEFT_CHROME_LONGEST_VALUE / 16);

	weft_chrome_stretch_begin(stretch, &scan->ring[(scan->read + AHEAD - 1) % AHEAD]);
	int64_t count =
		weft_input_read(scan->input, weft_chrome_room(&stretch->bytes, size), size, error);

	if (count < 0)
		return false;
	scan->read++;
	stretch->bytes.len -= size - count;
	scan->is_all_read = (size_t)count < size;
	weft_chrome_stretch_end(stretch, scan->is_all_read);
	return true;
}

static bool parse_stretch(struct scan *scan, GError **error)
{
	struct weft_chrome_stretch *stretch = &scan->ring[scan->parsed++ % AHEAD];
	struct weft_chrome_parser *parser = scan->parser;

	parser->advanced = false;
	if (!weft_chrome_stretch_parse(stretch, parser))
		return parser->error
			       ? fail_at(scan->input,
					 parser->mode == WEFT_CHROME_OUTSIDE
						 ? parser->piece_offset
						 : parser->event->offset,
					 parser->error->message, error)
			       : fail_in_syntax(scan->input, parser, parser->piece_offset, error);
	scan->stalled = parser->advanced ? 0 : scan->stalled + stretch->size;
	if (scan->stalled <= WEFT_CHROME_LONGEST_VALUE)
		return true;

	g_autofree char *cause = g_strdup_printf("an event or a value is longer than %d MiB",
						 WEFT_CHROME_LONGEST_VALUE >> 20);

	return fail_at(scan->input, parser->piece_offset - scan->stalled, cause, error);
}

static bool parse_file(struct weft_input *input, struct weft_chrome_parser *parser, GError **error)
{
	struct scan scan = {.input = input, .parser = parser};
	char mark[4];
	bool done = weft_input_read(input, mark, weft_mark_size(input->head), error) >= 0;

	/* The first stretch follows this empty one. */
	scan.ring[AHEAD - 1].offset = parser->piece_offset = weft_mark_size(input->head);
	while (done && !(scan.is_all_read && scan.parsed == scan.read))
		done = !scan.is_all_read && scan.read - scan.parsed < AHEAD
			       ? read_stretch(&scan, error)
			       : parse_stretch(&scan, error);
	for (size_t i = 0; i < AHEAD; i++)
		weft_chrome_stretch_clear(&scan.ring[i]);
	return done;
}

bool weft_chrome_scan(struct weft_input *input, struct weft_chrome_listener listener,
		      enum weft_chrome_ending *ending, GError **error)
{
	struct weft_chrome_parser *parser = weft_chrome_parser_new(listener);

	weft_chrome_feeder_begin(parser);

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
