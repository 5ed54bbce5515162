#include "server/request.h"

#include "analysis/misuse.h"
#include "archive/model.h"

#include <inttypes.h>
#include <string.h>

enum {
	LONGEST_TEXT = 1000
};

void weft_request_refuse(struct weft_request *request, const char *name, const char *wanted)
{
	weft_fail_usage(weft_request_error(request), "the parameter '%s' must be %s", name, wanted);
}

static const char *look_up(const struct weft_request *request, const char *name)
{
	const char *text = g_hash_table_lookup(request->parameters, name);

	return text ? text : "";
}

const char *weft_request_text(struct weft_request *request, const char *name)
{
	const char *text = look_up(request, name);

	if (strlen(text) <= LONGEST_TEXT && g_utf8_validate(text, -1, NULL))
		return text;
	weft_request_refuse(request, name, "UTF-8 of at most 1000 bytes");
	return "";
}

int64_t weft_request_integer(struct weft_request *request, const char *name, int64_t least,
			     int64_t most, int64_t fallback)
{
	const char *text = look_up(request, name);
	int64_t value = fallback;

	if (!*text ||
	    (least <= most && g_ascii_string_to_signed(text, 10, least, most, &value, NULL)))
		return value;

	g_autofree char *wanted =
		g_strdup_printf("a whole number from %" PRId64 " to %" PRId64, least, most);

	weft_request_refuse(request, name, wanted);
	return fallback;
}

double weft_request_real(struct weft_request *request, const char *name, double least, double most,
			 double fallback)
{
	const char *text = look_up(request, name);
	char *end;
	double value = g_ascii_strtod(text, &end);

	if (!*text)
		return fallback;
	if (!*end && value >= least && value <= most)
		return value;

	g_autofree char *wanted = g_strdup_printf("a number from %g to %g", least, most);

	weft_request_refuse(request, name, wanted);
	return fallback;
}

bool weft_request_flag(struct weft_request *request, const char *name)
{
	return weft_request_integer(request, name, 0, 1, 0);
}

uint32_t weft_request_index(struct weft_request *request, const char *name, uint32_t count)
{
	return (uint32_t)weft_request_integer(request, name, 0, (int64_t)count - 1, WEFT_NONE);
}

uint32_t weft_request_choice(struct weft_request *request, const char *name,
			     const char *const *words)
{
	const char *text = look_up(request, name);

	for (uint32_t i = 0; words[i]; i++)
		if (!*text || strcmp(text, words[i]) == 0)
			return i;

	g_autofree char *wanted = g_strjoinv(" or ", (char **)words);

	weft_request_refuse(request, name, wanted);
	return 0;
}

GArray *weft_request_list(struct weft_request *request, const char *name, uint32_t limit,
			  uint32_t most_items)
{
	g_auto(GStrv) items = g_strsplit(look_up(request, name), ",", -1);
	GArray *list = g_array_new(FALSE, FALSE, sizeof(uint32_t));

	for (char **item = items; *item; item++) {
		guint64 value;

		if (list->len == most_items ||
		    !g_ascii_string_to_unsigned(*item, 10, 0, UINT32_MAX, &value, NULL) ||
		    value >= limit) {
			g_autofree char *wanted = g_strdup_printf(
				"a list of at most %u numbers below %u", most_items, limit);

			weft_request_refuse(request, name, wanted);
			return g_array_set_size(list, 0);
		}
		g_array_append_vals(list, &(uint32_t){(uint32_t)value}, 1);
	}
	return list;
}
