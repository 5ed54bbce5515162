/* Picks names by what a user typed. */
#pragma once

#include <glib.h>

/* `text` is UTF-8. It matches any name that holds it, or that it describes whole with * and ?,
 * in either case. Between slashes it is a regular expression, which may be refused. */
GRegex *weft_sieve_new(const char *text, GError **error);
