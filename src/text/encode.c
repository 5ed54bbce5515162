#include "text/encode.h"

#include "text/display.h"

#include <math.h>

#define TENS(d) d "0" d "1" d "2" d "3" d "4" d "5" d "6" d "7" d "8" d "9"

static const char digit_pairs[] = TENS("0") TENS("1") TENS("2") TENS("3") TENS("4") TENS("5")
	TENS("6") TENS("7") TENS("8") TENS("9");

static const uint64_t powers_of_ten[] = {
	1,    10,   100,  1000, 1e4,  1e5,  1e6,  1e7,  1e8,  1e9,
	1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19,
};

static void put_digits(GString *out, uint64_t value, int count)
{
	char *digits = weft_encode_room(out, (size_t)count);

	for (; count >= 2; count -= 2, value /= 100)
		memcpy(digits + count - 2, digit_pairs + value % 100 * 2, 2);
	if (count)
		digits[0] = (char)('0' + value);
}

void weft_encode_unsigned(GString *out, uint64_t value)
{
	/* 1233 / 4096 is just under log10(2). */
	int at_least = (64 - __builtin_clzll(value | 1)) * 1233 / 4096;

	put_digits(out, value, at_least + ((value | 1) >= powers_of_ten[at_least]));
}

void weft_encode_fixed(GString *out, int64_t value, int decimals)
{
	uint64_t magnitude = value < 0 ? -(uint64_t)value : (uint64_t)value;

	if (value < 0)
		weft_encode_literal(out, "-");
	if (decimals == 0) {
		weft_encode_unsigned(out, magnitude);
		return;
	}
	weft_encode_unsigned(out, magnitude / powers_of_ten[decimals]);
	weft_encode_literal(out, ".");
	put_digits(out, magnitude % powers_of_ten[decimals], decimals);
}

/* Both operands of the division are exact, so it rounds as a reader of those digits will. */
static bool put_short_decimal(GString *out, double value)
{
	for (int decimals = 0; decimals <= 9; decimals++) {
		double scale = (double)powers_of_ten[decimals];
		double digits = rint(value * scale);

		if (fabs(digits) >= 0x1p53)
			return false;
		if (digits / scale == value) {
			weft_encode_fixed(out, (int64_t)digits, decimals);
			return true;
		}
	}
	return false;
}

void weft_encode_real(GString *out, enum weft_format format, double value)
{
	char digits[G_ASCII_DTOSTR_BUF_SIZE];

	if (!isfinite(value)) {
		const char *quote = format == WEFT_FORMAT_JSON ? "\"" : "";

		weft_encode_literal(out, quote);
		weft_encode_literal(out, isnan(value) ? "NaN"
					 : value < 0  ? "-Infinity"
						      : "Infinity");
		weft_encode_literal(out, quote);
	} else if (value == 0 && signbit(value)) {
		weft_encode_literal(out, "-0.0");
	} else if (!put_short_decimal(out, value)) {
		weft_encode_literal(out, g_ascii_dtostr(digits, sizeof digits, value));
	}
}

static void put_json(GString *out, const char *text)
{
	weft_encode_literal(out, "\"");
	for (const char *next; *text; text = next) {
		gunichar c = g_utf8_get_char(text);

		next = g_utf8_next_char(text);
		if (c == '"' || c == '\\')
			weft_encode_literal(out, "\\");
		if (weft_display_is_unsafe(c))
			g_string_append_printf(out, "\\u%04x", c);
		else
			weft_encode_bytes(out, text, (size_t)(next - text));
	}
	weft_encode_literal(out, "\"");
}

static void put_shown(GString *out, const char *text)
{
	g_autofree char *shown = weft_display_text(text);

	weft_encode_literal(out, shown);
}

static void put_csv(GString *out, const char *text)
{
	/* Spreadsheets skip blanks before a formula, and some split at semicolons or tabs. */
	char first = text[strspn(text, " \n")];
	bool is_formula = first != '\0' && strchr("=+-@\t", first);
	const char *quote = strpbrk(text, "\",;\t\n") ? "\"" : "";

	weft_encode_literal(out, quote);
	if (is_formula)
		weft_encode_literal(out, "'");
	while (*text) {
		size_t length = strcspn(text, "\"\t\n");
		g_autofree char *part = g_strndup(text, length);

		put_shown(out, part);
		text += length;
		if (*text == '"')
			weft_encode_literal(out, "\"");
		if (*text)
			weft_encode_bytes(out, text++, 1);
	}
	weft_encode_literal(out, quote);
}

void weft_encode_text(GString *out, enum weft_format format, const char *text)
{
	if (format == WEFT_FORMAT_JSON)
		put_json(out, text);
	else if (format == WEFT_FORMAT_CSV)
		put_csv(out, text);
	else
		put_shown(out, text);
}
