/* Appends JSON to a reply. `name` is NULL for the items of a list. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* `bracket` is one of { [ and then of } ]. */
void weft_json_open(GString *out, const char *name, char bracket);
void weft_json_close(GString *out, char bracket);

void weft_json_integer(GString *out, const char *name, int64_t value);
void weft_json_flag(GString *out, const char *name, bool value);

/* NULL is null. What could steer a terminal or reorder a line is spelled out. */
void weft_json_text(GString *out, const char *name, const char *text);

/* To a tenth. */
void weft_json_pixels(GString *out, const char *name, double value);
