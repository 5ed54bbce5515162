#include "formats/chrome/numbers.h"

#include "formats/kit/format.h"

#include <string.h>

enum {
	SAFE_DIGITS = 18, /* that cannot overflow */
	FINER_DIGITS = 9,
	ATTOSECONDS_PER_NS = 1000000000,
};

static const int64_t powers_of_ten[] = {1,    10,   100,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8, 1e9,
					1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18};

static inline bool is_digit(char c)
{
	return (unsigned)(c - '0') < 10;
}

/* Appends the digits to `value`, which wraps around if they are too many. */
static inline const char *read_digits(const char *text, uint64_t *value)
{
	uint64_t sum = *value;

	for (; is_digit(*text); text++)
		sum = sum * 10 + (*text - '0');
	*value = sum;
	return text;
}

/* `power` is that of the first digit, in nanoseconds. */
static bool place_digits(const char *digit, const char *end, int64_t power,
			 struct weft_chrome_time *time)
{
	for (; digit < end && power >= -FINER_DIGITS; power -= *digit++ != '.') {
		int64_t value = *digit == '.' ? 0 : *digit - '0';

		if (value == 0)
			continue;
		if (power > SAFE_DIGITS)
			return false;
		if (power < 0)
			time->attoseconds += value * powers_of_ten[power + FINER_DIGITS];
		else
			time->ns += value * powers_of_ten[power];
		if (time->ns > WEFT_FURTHEST_TIME)
			return false;
	}
	return true;
}

bool weft_chrome_parse_time(const char *text, struct weft_chrome_time *time)
{
	bool negative = *text == '-';
	uint64_t digits = 0;
	int64_t exponent = 0;
	const char *first = text + negative, *point = read_digits(first, &digits);
	const char *end = *point == '.' ? read_digits(point + 1, &digits) : point;
	ptrdiff_t whole = point - first, decimals = end > point ? end - point - 1 : 0;

	*time = (struct weft_chrome_time){0};
	if (whole == 0 ||
	    (*end && ((*end != 'e' && *end != 'E') ||
		      !weft_chrome_parse_integer(end + 1 + (end[1] == '+'), &exponent))))
		return false;
	if (G_LIKELY(!*end && decimals <= 3 && whole + 3 <= SAFE_DIGITS))
		time->ns = (int64_t)digits * powers_of_ten[3 - decimals];
	else if (!place_digits(first, end, whole + 2 + CLAMP(exponent, INT32_MIN, INT32_MAX), time))
		return false;
	if (negative)
		*time = (struct weft_chrome_time){-time->ns, -time->attoseconds};
	return true;
}

int64_t weft_chrome_add_times(struct weft_chrome_time a, struct weft_chrome_time b)
{
	/* Lifted above zero, where division rounds down. */
	int64_t lifted = a.attoseconds + b.attoseconds + ATTOSECONDS_PER_NS * INT64_C(5) / 2;

	return a.ns + b.ns + lifted / ATTOSECONDS_PER_NS - 2;
}

/* Returns the end of the number, or NULL. */
static inline const char *read_integer(const char *text, int64_t *value)
{
	bool negative = *text == '-';
	uint64_t magnitude = 0;
	const char *first = text + negative, *end = read_digits(first, &magnitude);

	*value = (int64_t)(negative ? -magnitude : magnitude);
	return end == first || end - first > SAFE_DIGITS + 1 ||
			       magnitude > (uint64_t)INT64_MAX + negative
		       ? NULL
		       : end;
}

bool weft_chrome_parse_integer(const char *text, int64_t *value)
{
	const char *end = read_integer(text, value);

	return end && !*end;
}

enum weft_value_type weft_chrome_parse_number(const char *text, union weft_value *value)
{
	guint64 large;
	char *end;

	if (weft_chrome_parse_integer(text, &value->integer))
		return WEFT_VALUE_INTEGER;
	if (!text[strspn(text, "0123456789")] &&
	    g_ascii_string_to_unsigned(text, 10, 0, UINT64_MAX, &large, NULL)) {
		value->integer = (int64_t)large;
		return WEFT_VALUE_UNSIGNED;
	}
	value->real = g_ascii_strtod(text, &end);
	return end > text && !*end ? WEFT_VALUE_REAL : WEFT_VALUE_TEXT;
}

size_t weft_chrome_parse_list(const char *text, int64_t *values, size_t most)
{
	size_t count = 0;
	int64_t value;

	for (text = strchrnul(text, ' ');
	     count < most && *text == ' ' && (text = read_integer(text + 1, &value));)
		values[count++] = value;
	return count;
}

/* FNV-1a, with the final NUL so that texts hashed in a row stay apart. */
uint64_t weft_chrome_hash(uint64_t seed, const char *text)
{
	uint64_t hash = seed ^ UINT64_C(0xcbf29ce484222325);

	do
		hash = (hash ^ (unsigned char)*text) * UINT64_C(0x100000001b3);
	while (*text++);
	return hash;
}

uint64_t weft_chrome_parse_id(const char *text)
{
	int64_t small;
	guint64 large;
	bool is_hexadecimal = text[0] == '0' && (text[1] == 'x' || text[1] == 'X');

	if (weft_chrome_parse_integer(text, &small))
		return (uint64_t)small;
	return is_hexadecimal &&
			       g_ascii_string_to_unsigned(text + 2, 16, 0, UINT64_MAX, &large, NULL)
		       ? large
		       : weft_chrome_hash(0, text);
}
