#include "edit/naming.h"

#include <string.h>

enum {
	LONGEST = 200
};

const char *weft_name_choose(GHashTable *taken, const char *wish)
{
	g_autofree char *bytes = g_strndup(wish + strspn(wish, ".-"), LONGEST);
	g_autofree char *stem = g_utf8_make_valid(*bytes ? bytes : "trace", -1);

	for (char *next = stem; *next; next++)
		if (g_ascii_iscntrl(*next) || strchr("/: ", *next))
			*next = '-';

	/* The value is the last number given out, so that many equal wishes are quick too. */
	guint number = GPOINTER_TO_UINT(g_hash_table_lookup(taken, stem));
	char *name = g_strdup(stem);

	while (g_hash_table_contains(taken, name)) {
		g_free(name);
		name = g_strdup_printf("%s-%u", stem, ++number);
	}
	g_hash_table_insert(taken, name, GUINT_TO_POINTER(1));
	if (number > 0)
		g_hash_table_insert(taken, g_steal_pointer(&stem), GUINT_TO_POINTER(number));
	return name;
}
