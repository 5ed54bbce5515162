/* Carries definitions from an archive into a builder, each when it is first needed. So a copy holds
 * no name or path that its records do not use. */
#pragma once

#include "archive/archive.h"
#include "archive/builder.h"

struct weft_translator {
	const struct weft_archive *archive;
	struct weft_builder *builder;
	const GArray *locations;                 /* those that are copied */
	uint32_t *known[WEFT_DEFINITION_TABLES]; /* the new index plus 1, or 0 */
};

void weft_translator_init(struct weft_translator *translator, const struct weft_archive *archive,
			  struct weft_builder *builder, const GArray *locations);
void weft_translator_clear(struct weft_translator *translator);

uint32_t weft_translate_anew(struct weft_translator *translator, enum weft_table table,
			     uint32_t index);

/* WEFT_NONE stays so. A location is WEFT_NONE until it has been entered into `known`. */
static inline uint32_t weft_translate(struct weft_translator *translator, enum weft_table table,
				      uint32_t index)
{
	if (index == WEFT_NONE)
		return WEFT_NONE;
	return translator->known[table][index] || table == WEFT_LOCATIONS
		       ? translator->known[table][index] - 1
		       : weft_translate_anew(translator, table, index);
}

/* Of an attribute or a sample, by its key in the archive. */
union weft_value weft_translate_value(struct weft_translator *translator, uint32_t key,
				      union weft_value value);
