/* Reads a file in stretches, and has them parsed. */
#pragma once

#include "formats/chrome/parser.h"
#include "formats/kit/input.h"

enum weft_chrome_ending {
	WEFT_CHROME_WHOLE,
	WEFT_CHROME_UNCLOSED, /* a bare list, after a whole event */
	WEFT_CHROME_CUT_SHORT,
};

/* Takes any JSON object or list, so that other JSON is refused with a reason. */
bool weft_chrome_recognise(const struct weft_input *input);

bool weft_chrome_scan(struct weft_input *input, struct weft_chrome_listener listener,
		      enum weft_chrome_ending *ending, GError **error);
