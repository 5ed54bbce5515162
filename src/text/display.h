/* Names come from traces and command lines, so they may hold anything. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Whether a character can steer a terminal, break a line or reorder the text around it. */
bool weft_display_is_unsafe(gunichar c);

/* A copy in which such characters, and bytes that are not UTF-8, are spelled out, as \n, \x1b or
 * \u202e. Free it with g_free(). */
char *weft_display_text(const char *text);

/* How many cells of a terminal such a copy takes. */
size_t weft_display_width(const char *text);

/* `word` as one argument for a shell, quoted only if it must be. Free it with g_free(). */
char *weft_display_argument(const char *word);
