/* The lines that begin with %, which say what fields the records of an id have. */
#include "formats/paje/reader.h"

static void begin_shape(struct paje_reader *reader)
{
	if (reader->draft) {
		weft_paje_fail(reader, "the %%EventDef before this one has no %%EndEventDef");
		return;
	}
	if (reader->word_count < 3) {
		weft_paje_fail(reader, "%%EventDef needs a kind of record and an id");
		return;
	}

	struct paje_shape *shape = reader->draft = weft_paje_allocate(reader, sizeof *shape);

	shape->kind = PAJE_UNKNOWN_KIND;
	for (enum paje_kind kind = 0; kind < PAJE_KINDS; kind++)
		if (strcmp(reader->words[1].text, weft_paje_kinds[kind].name) == 0)
			shape->kind = kind;
	shape->extras = g_array_new(FALSE, FALSE, sizeof(struct paje_extra));
	g_ptr_array_add(reader->owned_extras, shape->extras);
	weft_paje_put(reader, reader->shapes, &reader->words[2], shape);
}

static void add_field(struct paje_reader *reader, struct paje_shape *shape)
{
	const char *name = reader->words[0].text, *type = reader->words[1].text;
	struct paje_extra extra = {.name = g_string_chunk_insert_const(reader->texts, name),
				   .position = ++shape->fields,
				   .meaning = weft_paje_field_named(name),
				   .is_string = strcmp(type, "string") == 0,
				   .is_hex = strcmp(type, "hex") == 0};

	memset(extra.keys, 0xff, sizeof extra.keys);
	g_array_append_val(shape->extras, extra);
}

static bool has_meaning(const struct paje_shape *shape, enum paje_field field)
{
	for (guint i = 0; i < shape->extras->len; i++)
		if (g_array_index(shape->extras, struct paje_extra, i).meaning == field)
			return true;
	return false;
}

static void take_known_fields(struct paje_reader *reader, struct paje_shape *shape)
{
	const struct paje_kind_syntax *syntax = &weft_paje_kinds[shape->kind];
	uint32_t known = syntax->required | syntax->optional;

	/* Only together are they a call site. */
	if (known & PAJE_BIT(LINE) &&
	    !(has_meaning(shape, PAJE_FILENAME) && has_meaning(shape, PAJE_LINE)))
		known &= ~(PAJE_BIT(FILENAME) | PAJE_BIT(LINE));
	for (guint i = 0; i < shape->extras->len;) {
		const struct paje_extra *extra =
			&g_array_index(shape->extras, struct paje_extra, i);
		enum paje_field field = extra->meaning;
		bool is_own = field >= PAJE_OWN_FIELDS;

		if (field == PAJE_FIELDS || shape->positions[field] ||
		    !(is_own || known & UINT32_C(1) << field)) {
			i++;
			continue;
		}
		if (field == PAJE_NOTE)
			reader->producer = PAJE_WEFT;
		shape->positions[field] = (uint8_t)extra->position;
		g_array_remove_index(shape->extras, i);
	}
}

static void end_shape(struct paje_reader *reader, struct paje_shape *shape)
{
	const struct paje_kind_syntax *syntax = &weft_paje_kinds[shape->kind];
	uint8_t *positions = shape->positions;

	take_known_fields(reader, shape);
	if (!positions[PAJE_NAME] && syntax->required & PAJE_BIT(NAME))
		positions[PAJE_NAME] =
			positions[shape->kind == PAJE_DESTROY ? PAJE_CONTAINER : PAJE_ALIAS];
	for (enum paje_field field = 0; field < PAJE_OWN_FIELDS; field++)
		if (syntax->required & UINT32_C(1) << field && !positions[field])
			weft_paje_fail(reader, "%s has no field %s", syntax->name,
				       weft_paje_fields[field].name);
	reader->draft = NULL;
}

void weft_paje_declare(struct paje_reader *reader, char *line, size_t length)
{
	const char *fault = weft_paje_split(line, length, reader->words, &reader->word_count);

	if (fault)
		weft_paje_fail(reader, "%s", fault);
	if (fault || reader->word_count == 0)
		return;

	const char *first = reader->words[0].text;

	if (strcmp(first, "EventDef") == 0)
		begin_shape(reader);
	else if (!reader->draft)
		weft_paje_fail(reader, "'%%%.80s' is outside any %%EventDef", first);
	else if (strcmp(first, "EndEventDef") == 0)
		end_shape(reader, reader->draft);
	else if (reader->word_count < 2)
		weft_paje_fail(reader, "the field '%.80s' has no type", first);
	else if (reader->draft->fields == PAJE_MOST_FIELDS)
		weft_paje_fail(reader, "a record has more than %d fields", PAJE_MOST_FIELDS);
	else
		add_field(reader, reader->draft);
}
