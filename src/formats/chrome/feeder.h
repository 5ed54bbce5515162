/* Feeds bytes to yajl, and gets past what traces hold although JSON forbids it: a comma after the
 * last event, and the NaN and Infinity of Python's json module. */
#pragma once

#include "formats/chrome/parser.h"

enum {
	WEFT_CHROME_LONGEST_WORD = sizeof "-Infinity" - 1
};

/* Gives the parser a new yajl, which stands after a value at the parser's depth, if that is not 0.
 */
void weft_chrome_feeder_begin(struct weft_chrome_parser *parser);

/* The bytes need the slack after them, and must not end within one of those words. On failure the
 * parser has an error, or else yajl has. */
bool weft_chrome_feed(struct weft_chrome_parser *parser, const char *bytes, size_t size);
