#include "text/display.h"

#include <string.h>

bool weft_display_is_unsafe(gunichar c)
{
	bool breaks_or_reorders = (c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069) ||
				  c == 0x200e || c == 0x200f || c == 0x061c;
	bool forbidden_in_xml = c == 0xfffe || c == 0xffff;

	return g_unichar_iscntrl(c) || breaks_or_reorders || forbidden_in_xml;
}

char *weft_display_text(const char *text)
{
	GString *out = g_string_new(NULL);

	while (*text) {
		gunichar c = g_utf8_get_char_validated(text, -1);
		bool valid = g_unichar_validate(c);
		const char *next = valid ? g_utf8_next_char(text) : text + 1;

		if (valid && !weft_display_is_unsafe(c))
			g_string_append_len(out, text, next - text);
		else if (c == '\n' || c == '\t')
			g_string_append(out, c == '\n' ? "\\n" : "\\t");
		else if (next == text + 1)
			g_string_append_printf(out, "\\x%02x", (unsigned char)*text);
		else
			g_string_append_printf(out, "\\u%04x", c);
		text = next;
	}
	return g_string_free(out, FALSE);
}

size_t weft_display_width(const char *text)
{
	size_t width = 0;

	for (; *text; text = g_utf8_next_char(text)) {
		gunichar c = (unsigned char)*text < 0x80 ? (gunichar)*text : g_utf8_get_char(text);

		width += c < 0x80 ? 1 : g_unichar_iszerowidth(c) ? 0 : g_unichar_iswide(c) ? 2 : 1;
	}
	return width;
}

char *weft_display_argument(const char *word)
{
	static const char plain[] = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-+.,/:@%=";
	g_autofree char *shown = weft_display_text(word);

	if (word[0] && word[strspn(word, plain)] == '\0')
		return g_strdup(word);
	if (strcmp(shown, word) == 0)
		return g_shell_quote(word);

	/* Only $'...' can spell a control character without holding it. */
	GString *out = g_string_new("$'");

	for (; *word; word++)
		if (strchr(plain, *word))
			g_string_append_c(out, *word);
		else
			g_string_append_printf(out, "\\%03o", (unsigned char)*word);
	return g_string_free(g_string_append_c(out, '\''), FALSE);
}
