#include "formats/paje/words.h"

#include "formats/kit/endian.h"
#include "formats/kit/format.h"

#include <math.h>
#include <string.h>

#define EACH_BYTE(byte) (UINT64_C(0x0101010101010101) * (byte))

enum {
	EXACT_DIGITS = 19,
	FURTHEST_EXPONENT = 1 << 26, /* more than a line has digits */
};

static inline bool is_blank(char c)
{
	return c == ' ' || (c >= '\t' && c <= '\r');
}

static inline bool is_digit(char c)
{
	return c >= '0' && c <= '9';
}

/* An apostrophe is a quote only where another ends a word. */
static char *find_closing_quote(char *opening)
{
	char *closing = strchr(opening + 1, *opening);

	while (*opening == '\'' && closing && closing[1] && !is_blank(closing[1]))
		closing = strchr(closing + 1, '\'');
	return closing;
}

static inline uint64_t load(const char *text)
{
	return weft_load(text, sizeof(uint64_t), false);
}

static inline uint64_t first_bytes(uint64_t bytes, size_t count)
{
	return count < sizeof bytes ? bytes & ((UINT64_C(1) << 8 * count) - 1) : bytes;
}

/* The top bit of the first byte that is a blank or a control character, and perhaps of later ones.
 */
static inline uint64_t find_breaks(uint64_t bytes)
{
	return (bytes - EACH_BYTE('!')) & ~bytes & EACH_BYTE(0x80);
}

/* Takes any word, and returns what follows it. NULL if its quote is not closed. */
static G_GNUC_NO_INLINE char *take_slowly(char *start, struct paje_word *word)
{
	char *end = *start == '"' || *start == '\'' ? find_closing_quote(start) : NULL;

	if (!end && *start == '"')
		return NULL;
	if (end)
		start++;
	else
		end = start + strcspn(start, PAJE_BLANKS);
	*word = (struct paje_word){start, end - start, first_bytes(load(start), end - start)};
	return end;
}

/* The same for a word that begins with no quote. */
static inline char *take_bare(char *start, struct paje_word *word)
{
	uint64_t head = load(start), breaks = find_breaks(head);
	char *end = start;

	if (G_LIKELY(breaks))
		head &= ((breaks & -breaks) >> 7) - 1;
	else
		while (!(breaks = find_breaks(load(end += sizeof head))))
			continue;
	end += __builtin_ctzll(breaks) / 8;
	*word = (struct paje_word){start, end - start, head};
	return G_LIKELY(*end == ' ' || *end == '\t' || !*end) ? end : take_slowly(start, word);
}

const char *weft_paje_split(char *line, size_t length, struct paje_word *words, uint32_t *count)
{
	struct paje_word *word = words;
	char *next = line;

	while (word < words + PAJE_MOST_WORDS) {
		if (G_LIKELY((unsigned char)*next > '\'')) {
			next = take_bare(next, word++);
		} else if (is_blank(*next)) {
			next++;
			continue;
		} else if (!*next || *next == '#') {
			break;
		} else if (!(next = take_slowly(next, word++))) {
			return "a quote is not closed";
		}
		if (!*next)
			break;
		*next++ = '\0';
	}
	*count = word - words;
	return next != line + length && !*next ? "the line holds a NUL byte" : NULL;
}

/* `digits` * 10^`exponent`, with `next` the first digit that did not fit. */
struct decimal {
	uint64_t digits;
	int64_t exponent;
	int next;
};

static inline const char *take_digits(const char *text, struct decimal *decimal, bool fraction)
{
	const char *start = text;

	for (; is_digit(*text) && decimal->digits < UINT64_C(1000000000000000000); text++)
		decimal->digits = decimal->digits * 10 + (*text - '0');
	decimal->exponent -= fraction ? text - start : 0;
	for (; is_digit(*text); text++) {
		decimal->exponent += !fraction;
		if (decimal->next < 0)
			decimal->next = *text - '0';
	}
	return text;
}

static inline bool parse_decimal(const char *text, struct decimal *decimal)
{
	text += *text == '-' || *text == '+';
	if (!is_digit(text[*text == '.']))
		return false;
	*decimal = (struct decimal){.next = -1};
	text = take_digits(text, decimal, false);
	if (*text == '.')
		text = take_digits(text + 1, decimal, true);
	if (G_LIKELY(!*text))
		return true;
	if ((*text != 'e' && *text != 'E') ||
	    !is_digit(text[1 + (text[1] == '-' || text[1] == '+')]))
		return false;

	char *end;
	int64_t exponent = strtoll(text + 1, &end, 10);

	decimal->exponent += CLAMP(exponent, -FURTHEST_EXPONENT, FURTHEST_EXPONENT);
	return !*end;
}

static uint64_t round_to_integer(struct decimal decimal)
{
	if (decimal.digits == 0 || decimal.exponent < -EXACT_DIGITS)
		return 0;
	for (; decimal.exponent > 0; decimal.exponent--)
		if (__builtin_mul_overflow(decimal.digits, 10, &decimal.digits))
			return UINT64_MAX;
	for (; decimal.exponent < 0; decimal.exponent++) {
		decimal.next = (int)(decimal.digits % 10);
		decimal.digits /= 10;
	}
	return decimal.digits + (decimal.next >= 5);
}

static G_GNUC_NO_INLINE bool parse_any_time(const char *text, int exponent, int64_t *time)
{
	struct decimal decimal;

	if (!parse_decimal(text, &decimal))
		return false;
	decimal.exponent += exponent;

	uint64_t magnitude = round_to_integer(decimal);

	*time = (int64_t)MIN(magnitude, (uint64_t)WEFT_FURTHEST_TIME + 1) * (*text == '-' ? -1 : 1);
	return true;
}

/* Takes 1 to 8 digits at once. */
static inline bool parse_digits(const char *text, size_t count, uint64_t *number)
{
	uint64_t digits = (load(text) ^ EACH_BYTE('0')) << (64 - 8 * count);

	if ((digits | (digits + EACH_BYTE(6))) & EACH_BYTE(0xf0))
		return false;
	digits = (digits * 10 + (digits >> 8)) & 0x00ff00ff00ff00ffU;
	digits = (digits * 100 + (digits >> 16)) & 0x0000ffff0000ffffU;
	*number = (uint32_t)(digits * 10000 + (digits >> 32));
	return true;
}

/* Nearly all times are a few digits, a point, and no more decimals than make a nanosecond. */
bool weft_paje_parse_time(const struct paje_word *word, int exponent, int64_t *time)
{
	static const uint32_t powers[] = {1, 10, 100, 1000, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9};
	const char *text = word->text, *point = text;
	uint64_t whole = 0, fraction;

	for (; is_digit(*point); point++)
		whole = whole * 10 + (*point - '0');

	size_t digits = point - text, decimals = word->length - digits - 1;

	if (*point != '.' || digits > 9 || decimals - 1 >= (size_t)exponent ||
	    !parse_digits(point + 1, MIN(decimals, 8), &fraction) ||
	    (decimals == 9 && !is_digit(point[9])))
		return parse_any_time(text, exponent, time);
	if (decimals == 9)
		fraction = fraction * 10 + (point[9] - '0');
	*time = (int64_t)(whole * powers[exponent] + fraction * powers[exponent - decimals]);
	return true;
}

bool weft_paje_parse_integer(const char *text, int64_t *number)
{
	bool negative = *text == '-';
	struct decimal decimal = {0};
	const char *digits = text + negative, *end = take_digits(digits, &decimal, false);

	if (end == digits || *end || decimal.exponent || (*digits == '0' && end - text > 1) ||
	    decimal.digits > (uint64_t)INT64_MAX + negative)
		return false;
	*number = (int64_t)(negative ? -decimal.digits : decimal.digits);
	return true;
}

bool weft_paje_parse_real(const char *text, double *number)
{
	static const double powers[] = {1,   1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
					1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
	struct decimal decimal;
	char *end;

	/* Both operands are exact, so the result is the one that strtod() is slow to find. */
	if (parse_decimal(text, &decimal) && decimal.digits < UINT64_C(1) << 53 &&
	    (uint64_t)-decimal.exponent < G_N_ELEMENTS(powers)) {
		*number = (double)decimal.digits / powers[-decimal.exponent] *
			  (*text == '-' ? -1 : 1);
		return true;
	}
	*number = g_ascii_strtod(text, &end);
	return end != text && !*end;
}

static bool parse_web_colour(const char *digits, uint32_t *colour)
{
	guint64 number;

	if (strlen(digits) != 6 ||
	    !g_ascii_string_to_unsigned(digits, 16, 0, UINT32_MAX, &number, NULL))
		return false;
	*colour = (uint32_t)number;
	return true;
}

bool weft_paje_parse_colour(const char *text, uint32_t *colour)
{
	double parts[4], most = 0;
	bool whole = true;
	size_t count = 0;

	if (*text == '#')
		return parse_web_colour(text + 1, colour);
	for (char *end; *(text += strspn(text, " \t,")); text = end) {
		if (count == G_N_ELEMENTS(parts))
			return false;
		parts[count] = g_ascii_strtod(text, &end);
		if (end == text || !isfinite(parts[count++]))
			return false;
	}
	if (count < 3)
		return false;
	for (int i = 0; i < 3; i++) {
		most = MAX(most, parts[i]);
		whole &= parts[i] == floor(parts[i]);
	}
	*colour = 0;
	for (int i = 0; i < 3; i++) {
		double level = most > 1 && whole ? parts[i] : parts[i] * 255;

		*colour = *colour << 8 | (uint32_t)lround(CLAMP(level, 0, 255));
	}
	return true;
}
