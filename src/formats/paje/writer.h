/* What the parts of the writer share. lines.c spells records and declares their shapes,
 * declarations.c defines what the records refer to, and moments.c makes them. */
#pragma once

#include "formats/kit/format.h"
#include "formats/kit/sorter.h"
#include "formats/paje/syntax.h"

enum {
	/* ViTE reads no more. */
	PAJE_MOST_WRITTEN_FIELDS = 15,
	PAJE_ROOT_TYPE = 0,
	PAJE_RECENT_SHAPES = 4,
};

struct paje_signature {
	uint32_t kind, count;
	uint32_t fields[PAJE_MOST_WRITTEN_FIELDS]; /* a paje_field, or PAJE_FIELDS + a key */
	uint32_t id;
};

struct paje_writer {
	const struct weft_archive *archive;
	/* The file's three parts. */
	GString *header, *definitions;
	struct weft_sorter *timed;

	/* The line in hand. */
	struct paje_signature signature;
	GString *values;

	GHashTable *shapes, *numbers, *changed_texts;
	const struct paje_signature *recent[PAJE_KINDS][PAJE_RECENT_SHAPES];
	GString *value_prefix;

	uint32_t defined; /* types, values and notes */
	uint32_t *location_types, *track_types;
	GHashTable *labels;
	const char **key_labels, **site_labels;
	int64_t lost_attributes, unwritten_link_attributes, text_samples, messages, collectives;
};

/* ---- lines.c. A line is begun, given its fields in any order, and ended. */

GHashTable *weft_paje_shapes_new(void);
void weft_paje_begin(struct paje_writer *writer, enum paje_kind kind);

/* Returns where to append the value. */
static inline GString *paje_add(struct paje_writer *writer, uint32_t field)
{
	writer->signature.fields[writer->signature.count++] = field;
	*weft_encode_room(writer->values, 1) = ' ';
	return writer->values;
}

static inline void paje_add_integer(struct paje_writer *writer, uint32_t field, int64_t number)
{
	weft_encode_integer(paje_add(writer, field), number);
}

/* No field stands for WEFT_NONE. */
static inline void paje_add_index(struct paje_writer *writer, enum paje_field field, uint32_t index)
{
	if (index != WEFT_NONE)
		paje_add_integer(writer, field, index);
}

/* 0 is the root, or its type. */
static inline void paje_add_alias(struct paje_writer *writer, enum paje_field field, char letter,
				  uint32_t number)
{
	GString *out = paje_add(writer, field);

	if (number)
		*weft_encode_room(out, 1) = letter;
	weft_encode_integer(out, number);
}

static inline void paje_add_type(struct paje_writer *writer, enum paje_field field, uint32_t type)
{
	paje_add_alias(writer, field, 't', type);
}

static inline void paje_add_container(struct paje_writer *writer, enum paje_field field,
				      uint32_t location)
{
	paje_add_alias(writer, field, 'c', location + 1);
}

void weft_paje_add_time(struct paje_writer *writer, enum paje_field field, int64_t time);
void weft_paje_add_colour(struct paje_writer *writer, uint32_t colour);
void weft_paje_add_string(struct paje_writer *writer, uint32_t field, const char *text);
void weft_paje_add_text(struct paje_writer *writer, uint32_t field, weft_text text);
void weft_paje_add_keyed(struct paje_writer *writer, uint32_t field, uint32_t key,
			 union weft_value value);

/* Returns whether the text needed no change. */
bool weft_paje_quote(GString *out, const char *text);

void weft_paje_end_definition(struct paje_writer *writer);

/* Gives the line its Time. Among equal times, a lower `turn` comes first. */
void weft_paje_end_timed(struct paje_writer *writer, int64_t time, int64_t turn);
void weft_paje_write_timed(struct paje_writer *writer, struct weft_sink *sink);

/* ---- declarations.c, annotations.c. These may write lines, so call them before beginning one. */

GHashTable *weft_paje_numbers_new(void);
void weft_paje_declare_locations(struct paje_writer *writer);

/* `name` is the true one, and `fallback` is shown where that is empty. Records that have no
 * region get a type of their own, whose `name` is WEFT_NONE. */
uint32_t weft_paje_event_type(struct paje_writer *writer, uint32_t holder, weft_text name,
			      const char *fallback);
uint32_t weft_paje_variable_type(struct paje_writer *writer, uint32_t holder, uint32_t key);
uint32_t weft_paje_link_type(struct paje_writer *writer, uint32_t start, uint32_t end,
			     weft_text name);

/* The word that stands for a region, or for WEFT_NONE, in records of one type. */
const GString *weft_paje_value(struct paje_writer *writer, uint32_t type, uint32_t region,
			       bool is_state);
void weft_paje_begin_note(struct paje_writer *writer, enum paje_note note, weft_text name);
void weft_paje_annotate(struct paje_writer *writer);

/* ---- moments.c */

bool weft_paje_write_records(struct paje_writer *writer, GError **error);
