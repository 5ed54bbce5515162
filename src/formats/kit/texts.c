#include "formats/kit/texts.h"

#include <string.h>

enum {
	BUDGET = 8 << 20,
	/* A short text costs more in the tables than its own bytes. */
	OVERHEAD = 64,
};

struct weft_texts {
	struct weft_builder *builder;
	GHashTable *known;
	size_t used;
};

struct weft_texts *weft_texts_new(struct weft_builder *builder)
{
	struct weft_texts *texts = g_new(struct weft_texts, 1);

	*texts = (struct weft_texts){
		.builder = builder,
		.known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
	return texts;
}

void weft_texts_free(struct weft_texts *texts)
{
	g_hash_table_unref(texts->known);
	g_free(texts);
}

bool weft_texts_take(struct weft_texts *texts, const char *bytes, weft_text *text)
{
	*text = GPOINTER_TO_UINT(g_hash_table_lookup(texts->known, bytes));
	if (*text || !*bytes)
		return true;
	if (texts->used > BUDGET)
		return false;
	texts->used += strlen(bytes) + OVERHEAD;
	*text = weft_builder_text(texts->builder, bytes);
	g_hash_table_insert(texts->known, g_strdup(bytes), GUINT_TO_POINTER(*text));
	return true;
}
