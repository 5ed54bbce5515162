#include "analysis/units.h"

#include "analysis/misuse.h"

#include <inttypes.h>
#include <string.h>

static uint64_t magnitude(int64_t value)
{
	return value < 0 ? -(uint64_t)value : (uint64_t)value;
}

/* `units` grow by factors of 1000, and the first is too small to have fractions. */
static struct weft_label scaled_label(int64_t value, const char *const *units)
{
	double amount = (double)magnitude(value);
	size_t unit = 0;

	for (; amount >= 999.5 && units[unit + 1]; unit++)
		amount /= 1000;

	const char *format = unit == 0 || amount >= 99.95 ? "%.0f"
			     : amount >= 9.995            ? "%.1f"
							  : "%.2f";
	char digits[24];
	struct weft_label label;

	g_snprintf(label.text, sizeof label.text, "%s%s %s", value < 0 ? "-" : "",
		   g_ascii_formatd(digits, sizeof digits, format, amount), units[unit]);
	return label;
}

struct weft_label weft_duration_label(int64_t ns)
{
	return scaled_label(ns, (const char *const[]){"ns", "us", "ms", "s", NULL});
}

struct weft_label weft_duration_caption(int64_t ns)
{
	return scaled_label(ns, (const char *const[]){"ns", "µs", "ms", "s", NULL});
}

struct weft_label weft_time_label(int64_t ns)
{
	struct weft_label label;
	int length = g_snprintf(label.text, sizeof label.text, "%s%" PRIu64 ".%09" PRIu64,
				ns < 0 ? "-" : "", magnitude(ns) / 1000000000,
				magnitude(ns) % 1000000000);

	while (label.text[length - 1] == '0')
		length--;
	length -= label.text[length - 1] == '.';
	g_strlcpy(label.text + length, " s", sizeof label.text - length);
	return label;
}

struct weft_label weft_size_label(int64_t bytes)
{
	return scaled_label(bytes, (const char *const[]){"B", "kB", "MB", "GB", "TB", "PB", NULL});
}

struct weft_label weft_count_label(int64_t count)
{
	char digits[24];
	int length = g_snprintf(digits, sizeof digits, "%" PRIu64, magnitude(count));
	struct weft_label label = {""};
	char *out = label.text;

	if (count < 0)
		*out++ = '-';
	for (int i = 0; i < length; i++) {
		if (i > 0 && (length - i) % 3 == 0)
			*out++ = ',';
		*out++ = digits[i];
	}
	return label;
}

struct weft_label weft_share_label(double part, double whole)
{
	if (whole <= 0)
		return (struct weft_label){"-"};

	double percent = 100 * part / whole;

	if (part > 0 && percent < 0.05)
		return (struct weft_label){"<0.1%"};
	if (part < whole && percent >= 99.95)
		return (struct weft_label){">99.9%"};

	char digits[24];
	struct weft_label label;

	g_snprintf(label.text, sizeof label.text, "%s%%",
		   g_ascii_formatd(digits, sizeof digits, "%.1f", percent));
	return label;
}

/* 0 if `name` is no unit. */
static int64_t unit_ns(const char *name)
{
	static const struct {
		const char *name;
		int64_t ns;
	} units[] = {
		{"ns", 1},         {"us", 1000},     {"µs", 1000},         {"ms", 1000000},
		{"s", 1000000000}, {"", 1000000000}, {"min", 60000000000}, {"h", 3600000000000},
	};

	for (size_t i = 0; i < G_N_ELEMENTS(units); i++)
		if (strcmp(name, units[i].name) == 0)
			return units[i].ns;
	return 0;
}

/* In integers: a double cannot hold every nanosecond of a time since 1970. */
bool weft_time_parse(const char *text, int64_t *ns, GError **error)
{
	const char *whole = text + (text[0] == '-');
	size_t whole_digits = strspn(whole, "0123456789");
	const char *fraction = whole + whole_digits + (whole[whole_digits] == '.');
	size_t fraction_digits = strspn(fraction, "0123456789");
	const char *name = fraction + fraction_digits;
	int64_t unit = unit_ns(name + (name[0] == ' '));

	if (whole_digits + fraction_digits == 0 || unit == 0) {
		g_set_error(
			error, WEFT_ERROR, WEFT_ERROR_USAGE,
			"'%s' is not a time: write a number and one of ns, us, ms, s, min or h, "
			"as in 1.5ms",
			text);
		return false;
	}

	int64_t tenths = 0; /* of a nanosecond, in the fraction */
	int64_t count = 0;
	bool overflow = false;

	for (size_t i = fraction_digits; i-- > 0;)
		tenths = tenths / 10 + (fraction[i] - '0') * unit;
	for (size_t i = 0; i < whole_digits && !overflow; i++)
		overflow = __builtin_mul_overflow(count, 10, &count) ||
			   __builtin_add_overflow(count, whole[i] - '0', &count);
	if (overflow || __builtin_mul_overflow(count, unit, &count) ||
	    __builtin_add_overflow(count, (tenths + 5) / 10, &count))
		return weft_fail_usage(error, "the time '%s' is too large", text);
	*ns = text[0] == '-' ? -count : count;
	return true;
}
