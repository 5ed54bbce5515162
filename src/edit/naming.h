/* Names the parts of a merged trace, and so the files that it splits into. */
#pragma once

#include <glib.h>

/* Makes a name that is fit for a file and not yet in `taken`, a set of texts that then owns it. */
const char *weft_name_choose(GHashTable *taken, const char *wish);

#define weft_names_taken_new() g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)
