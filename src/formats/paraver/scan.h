/* Takes a line apart. Blanks around the parts do not count. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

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
