/* A part of the file, which another core may parse ahead of its turn.
 *
 * A stretch is cut where an event seems to end, and parsed on the guess that it holds only whole
 * events. That result is used if the file's own parser has just ended an event when the stretch's
 * turn comes, and if the stretch ended with one too. Otherwise that parser reads the bytes itself.
 * So a wrong guess costs only time. */
#pragma once

#include "formats/chrome/parser.h"
#include "formats/kit/errand.h"

/* Begins as zeros. */
struct weft_chrome_stretch {
	GString bytes;
	size_t size;                         /* of those; the rest belong to the next stretch */
	uint64_t offset;                     /* in the file */
	bool follows_event, ends_with_event; /* both are guesses */

	struct weft_errand errand;
	struct weft_chrome_parser *parser;
	GString events;
	bool is_parsed;
};

void weft_chrome_stretch_clear(struct weft_chrome_stretch *stretch);

/* Between these two, the caller appends to the bytes. */
void weft_chrome_stretch_begin(struct weft_chrome_stretch *stretch,
			       const struct weft_chrome_stretch *previous);
void weft_chrome_stretch_end(struct weft_chrome_stretch *stretch, bool is_last);

/* Takes the file's own parser through it. Fails as weft_chrome_feed() does. */
bool weft_chrome_stretch_parse(struct weft_chrome_stretch *stretch,
			       struct weft_chrome_parser *parser);
