#include "text/sieve.h"

#include <string.h>

GRegex *weft_sieve_new(const char *text, GError **error)
{
	size_t length = strlen(text);
	g_autoptr(GString) pattern = g_string_new(NULL);

	if (length > 2 && text[0] == '/' && text[length - 1] == '/') {
		g_string_append_len(pattern, text + 1, (gssize)length - 2);
		return g_regex_new(pattern->str, G_REGEX_OPTIMIZE, 0, error);
	}

	g_autofree char *literal = g_regex_escape_string(text, -1);

	g_string_printf(pattern, "%s|^", literal);
	for (const char *next = literal; *next; next++) {
		if (*next != '\\')
			g_string_append_c(pattern, *next);
		else if (*++next == '*')
			g_string_append(pattern, ".*");
		else if (*next == '?')
			g_string_append_c(pattern, '.');
		else
			g_string_append_len(pattern, next - 1, 2);
	}
	g_string_append_c(pattern, '$');
	return g_regex_new(pattern->str, G_REGEX_OPTIMIZE | G_REGEX_CASELESS | G_REGEX_DOTALL, 0,
			   error);
}
