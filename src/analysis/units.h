/* Times, sizes and counts as people read and write them. Nothing here depends on the locale. */
#pragma once

#include "archive/error.h"

#include <stdint.h>

/* Returned by value, so that `weft_size_label(n).text` can be an argument of a call. */
struct weft_label {
	char text[32];
};

/* Three significant digits and a unit: "812 ns", "1.50 us", "20.3 ms", "4.00 s", "7260 s". */
struct weft_label weft_duration_label(int64_t ns);

/* The same with "µs", for pictures and pages. */
struct weft_label weft_duration_caption(int64_t ns);

/* A moment, exactly, in seconds and as weft_time_parse() reads it: "52949.0125 s". */
struct weft_label weft_time_label(int64_t ns);

/* Three significant digits and a decimal unit: "812 B", "1.50 kB", "20.3 MB". */
struct weft_label weft_size_label(int64_t bytes);

/* Exact, with thousands set apart: "88,016". */
struct weft_label weft_count_label(int64_t count);

/* "12.5%"; "<0.1%" and ">99.9%" rather than a false 0 or 100; "-" where `whole` is not positive. */
struct weft_label weft_share_label(double part, double whole);

/* Reads a decimal number and a unit (ns, us, ms, s, min, h; seconds if there is none), exactly to
 * the nearest nanosecond. Fails with WEFT_ERROR_USAGE. */
bool weft_time_parse(const char *text, int64_t *ns, GError **error);
