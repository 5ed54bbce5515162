/* Labelled lines and JSON members on standard output, for reports that are not tables. */
#pragma once

#include "archive/archive.h"

/* Safe for a terminal. Prints nothing if the value is empty. */
void weft_print_line(const char *label, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* `text` as a JSON string, between two texts that are printed as they are. */
void weft_print_json_text(const char *before, const char *text, const char *after);

/* What the trace says that it lacks: as lines, or as the last members of a JSON object. */
void weft_print_gaps(const struct weft_archive *archive);
void weft_print_json_gaps(const struct weft_archive *archive);

/* The bound on the error between hosts' clocks, in words; NULL where there is one clock. Free it
 * with g_free(). */
char *weft_describe_clocks(const struct weft_overview *overview);
