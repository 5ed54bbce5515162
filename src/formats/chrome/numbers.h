/* Times, identifiers and values, from the text that spells them. */
#pragma once

#include "archive/model.h"

#include <stdbool.h>
#include <stddef.h>

/* Digits below a nanosecond are kept until a start and a duration have been added, so that spans
 * which end together in the file do so here. */
struct weft_chrome_time {
	int64_t ns;
	int64_t attoseconds;
};

/* Takes microseconds. False for what is no decimal number, or lies beyond WEFT_FURTHEST_TIME. */
bool weft_chrome_parse_time(const char *text, struct weft_chrome_time *time);

/* The nanosecond nearest to the sum. */
int64_t weft_chrome_add_times(struct weft_chrome_time a, struct weft_chrome_time b);

bool weft_chrome_parse_integer(const char *text, int64_t *value);

/* Returns the narrowest type that holds it, or WEFT_VALUE_TEXT if it is no number. */
enum weft_value_type weft_chrome_parse_number(const char *text, union weft_value *value);

/* Reads up to `most` integers, each after a space, and returns how many there were. */
size_t weft_chrome_parse_list(const char *text, int64_t *values, size_t most);

uint64_t weft_chrome_hash(uint64_t seed, const char *text);

/* Its value if it is a decimal or hexadecimal number, else a hash. */
uint64_t weft_chrome_parse_id(const char *text);
