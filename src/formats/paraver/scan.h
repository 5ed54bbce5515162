/* Takes a line apart. Blanks around the parts do not count. */
#pragma once

#include "formats/kit/format.h"

#include <math.h>

static inline const char *weft_prv_skip_blanks(const char *text)
{
	while (*text == ' ' || *text == '\t')
		text++;
	return text;
}

static inline bool weft_prv_take(const char **text, char wanted)
{
	const char *next = weft_prv_skip_blanks(*text);

	if (*next != wanted)
		return false;
	*text = next + 1;
	return true;
}

/* What follows the whole part of a number, as a share of 1; or -1 if no point does. */
static inline double weft_prv_take_fraction(const char **text)
{
	if (G_LIKELY(**text != '.'))
		return -1;

	double fraction = 0, scale = 1;

	while (g_ascii_isdigit(*++*text))
		fraction += (**text - '0') * (scale /= 10);
	return fraction;
}

/* Gives a time in nanoseconds, to the nearest. False if it is negative, or too large. */
static inline bool weft_prv_scale(int64_t *time, double fraction, int64_t unit_ns)
{
	if (__builtin_mul_overflow(*time, unit_ns, time) || *time < 0 ||
	    *time >= WEFT_FURTHEST_TIME)
		return false;
	if (G_UNLIKELY(fraction > 0))
		*time += llround(fraction * (double)unit_ns);
	return *time <= WEFT_FURTHEST_TIME;
}

/* Any 64 bits, signed or not. */
static inline bool weft_prv_take_number(const char **text, int64_t *number)
{
	bool negative = weft_prv_take(text, '-');
	const char *first = weft_prv_skip_blanks(*text), *next = first;
	uint64_t value = 0;

	for (; *next >= '0' && *next <= '9'; next++)
		if (__builtin_mul_overflow(value, 10, &value) ||
		    __builtin_add_overflow(value, *next - '0', &value))
			return false;
	*number = (int64_t)(negative ? -value : value);
	*text = next;
	return next > first;
}
