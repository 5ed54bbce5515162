/* Splits a line into words, and reads the numbers and colours among them. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define PAJE_BLANKS " \t\n\v\f\r"

enum {
	PAJE_MOST_FIELDS = 250,
	/* An id, its fields, and one to show that there are too many. */
	PAJE_MOST_WORDS = PAJE_MOST_FIELDS + 2,
};

struct paje_word {
	char *text;
	size_t length;
	uint64_t head; /* its first 8 bytes, as a little-endian number */
};

/* Ends each word of a line from weft_input_line() with a NUL, in place. Returns what is wrong with
 * the line, or NULL. */
const char *weft_paje_split(char *line, size_t length, struct paje_word *words, uint32_t *count);

/* Exactly, or to the nearest nanosecond if there are finer digits. A unit is 10^`exponent` ns. A
 * time that is too far from 0 comes out beyond WEFT_FURTHEST_TIME. */
bool weft_paje_parse_time(const struct paje_word *word, int exponent, int64_t *time);

/* Takes only what printing the number would give back. */
bool weft_paje_parse_integer(const char *text, int64_t *number);

bool weft_paje_parse_real(const char *text, double *number);
bool weft_paje_parse_colour(const char *text, uint32_t *colour);
