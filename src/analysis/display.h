/* Names come from traces and command lines, so they may hold anything. */
#pragma once

#include <stddef.h>

/* A copy that is valid UTF-8, fits on one line and cannot steer a terminal or reorder the text
 * around it: such characters are spelled out, as \n, \x1b or \u202e. Free it with g_free(). */
char *weft_display_text(const char *text);

/* How many cells of a terminal such a copy takes. */
size_t weft_display_width(const char *text);

/* `word` as one argument for a shell, quoted only if it must be. Free it with g_free(). */
char *weft_display_argument(const char *word);
