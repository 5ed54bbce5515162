#include "formats/chrome/stretch.h"

#include "formats/chrome/feeder.h"

/* Tiny events and long paths in args take far more room than they do in the file. */
enum {
	MOST_KEPT_BYTES = 2 << 20
};

void weft_chrome_stretch_clear(struct weft_chrome_stretch *stretch)
{
	weft_errand_wait(&stretch->errand);
	g_clear_pointer(&stretch->parser, weft_chrome_parser_free);
	g_free(stretch->bytes.str);
	g_free(stretch->events.str);
}

void weft_chrome_stretch_begin(struct weft_chrome_stretch *stretch,
			       const struct weft_chrome_stretch *previous)
{
	stretch->bytes.len = stretch->events.len = 0;
	stretch->offset = previous->offset + previous->size;
	stretch->follows_event = previous->ends_with_event;
	stretch->is_parsed = false;
	if (previous->bytes.str)
		weft_encode_bytes(&stretch->bytes, previous->bytes.str + previous->size,
				  previous->bytes.len - previous->size);
}

static inline size_t size_of(const struct weft_chrome_event *event)
{
	return sizeof *event + event->argument_count * sizeof *event->arguments;
}

static bool keep_event(void *context, const struct weft_chrome_event *event, GError **error)
{
	GString *events = context;

	(void)error;
	weft_encode_bytes(events, event, size_of(event));
	return events->len + event->text->len <= MOST_KEPT_BYTES;
}

static void parse_ahead(void *context)
{
	struct weft_chrome_stretch *stretch = context;

	if (!stretch->parser) {
		stretch->parser = weft_chrome_parser_new((struct weft_chrome_listener){
			.event = keep_event, .context = &stretch->events});
		stretch->parser->is_partial = true;
		stretch->parser->mode = WEFT_CHROME_IN_LIST;
		/* As deep as the list ever lies, so that the limit on nesting holds. */
		stretch->parser->depth = stretch->parser->list_depth = 2;
		stretch->parser->lists = 1 << 1;
		weft_chrome_feeder_begin(stretch->parser);
	}
	stretch->parser->text.len = 1;
	stretch->parser->piece_offset = stretch->offset;
	stretch->is_parsed = weft_chrome_feed(stretch->parser, stretch->bytes.str, stretch->size) &&
			     stretch->parser->event_end == stretch->offset + stretch->size;
	if (!stretch->is_parsed)
		g_clear_pointer(&stretch->parser, weft_chrome_parser_free);
}

static size_t skip_blanks_back(const char *bytes, size_t end)
{
	while (end > 0 && g_ascii_isspace(bytes[end - 1]))
		end--;
	return end;
}

/* The offset after the last brace that a comma and another brace follow, or 0. */
static size_t find_seam(const char *bytes, size_t size)
{
	for (const char *brace; (brace = memrchr(bytes, '{', size)); size = brace - bytes) {
		size_t end = skip_blanks_back(bytes, brace - bytes);

		if (end > 0 && bytes[end - 1] == ',' &&
		    (end = skip_blanks_back(bytes, end - 1)) > 0 && bytes[end - 1] == '}')
			return end;
	}
	return 0;
}

static size_t find_last_word(const char *bytes, size_t size)
{
	size_t start = size;

	while (start > 0 && size - start < WEFT_CHROME_LONGEST_WORD &&
	       (g_ascii_isalpha(bytes[start - 1]) || bytes[start - 1] == '-'))
		start--;
	return start;
}

void weft_chrome_stretch_end(struct weft_chrome_stretch *stretch, bool is_last)
{
	const GString *bytes = &stretch->bytes;
	size_t seam = is_last ? 0 : find_seam(bytes->str, bytes->len);

	stretch->ends_with_event = seam > 0;
	stretch->size = is_last ? bytes->len : seam ? seam : find_last_word(bytes->str, bytes->len);
	if (stretch->follows_event && stretch->ends_with_event)
		weft_errand_start(&stretch->errand, parse_ahead, stretch);
}

bool weft_chrome_stretch_parse(struct weft_chrome_stretch *stretch,
			       struct weft_chrome_parser *parser)
{
	weft_errand_wait(&stretch->errand);
	if (!stretch->is_parsed || parser->event_end != stretch->offset)
		return weft_chrome_feed(parser, stretch->bytes.str, stretch->size);

	const char *next = stretch->events.str, *end = next + stretch->events.len;

	for (const struct weft_chrome_event *event; next < end; next += size_of(event)) {
		event = (const void *)next;
		if (!weft_chrome_parser_give(parser, event)) {
			parser->event->offset = event->offset;
			return false;
		}
	}
	parser->event_end = parser->piece_offset = stretch->offset + stretch->size;
	return true;
}
