#include "formats/paje/writer.h"

#include "formats/kit/progress.h"
#include "text/display.h"

enum {
	DECIMALS = 9,
	PROGRESS_LINES = 65536,
	/* ViTE crashes on a line of more than 4 KiB. So a text is cut, and sooner in a crowded
	 * line. */
	LONGEST_TEXT = 2000,
	CROWDED_LINE = 800,
	LONGEST_LATE_TEXT = 80,
};

static guint hash_signature(const void *key)
{
	const struct paje_signature *signature = key;
	guint hash = signature->kind;

	for (uint32_t i = 0; i < signature->count; i++)
		hash = hash * 31 + signature->fields[i];
	return hash;
}

static inline gboolean same_signature(const void *first, const void *second)
{
	const struct paje_signature *a = first, *b = second;
	uint32_t differences = (a->kind ^ b->kind) | (a->count ^ b->count);

	for (uint32_t i = 0; !differences && i < a->count; i++)
		differences = a->fields[i] ^ b->fields[i];
	return !differences;
}

GHashTable *weft_paje_shapes_new(void)
{
	return g_hash_table_new_full(hash_signature, same_signature, g_free, NULL);
}

void weft_paje_begin(struct paje_writer *writer, enum paje_kind kind)
{
	writer->signature.kind = kind;
	writer->signature.fields[0] = PAJE_TIME;
	writer->signature.count = kind >= PAJE_DESTROY;
	writer->values->len = 0;
}

void weft_paje_add_time(struct paje_writer *writer, enum paje_field field, int64_t time)
{
	weft_encode_fixed(paje_add(writer, field), time, DECIMALS);
}

void weft_paje_add_colour(struct paje_writer *writer, uint32_t colour)
{
	if (colour == WEFT_NONE)
		return;

	GString *out = paje_add(writer, PAJE_COLOR);

	for (int shift = 16; shift >= 0; shift -= 8) {
		weft_encode_literal(out, shift == 16 ? "\"" : " ");
		weft_encode_fixed(out, ((colour >> shift & 255) * 1000 + 127) / 255, 3);
	}
	weft_encode_literal(out, "\"");
}

static bool spell(GString *out, const char *text)
{
	bool kept = strcmp(text, PAJE_EMPTY) != 0;
	size_t limit = out->len + (out->len < CROWDED_LINE ? LONGEST_TEXT : LONGEST_LATE_TEXT);

	if (!*text)
		weft_encode_literal(out, PAJE_EMPTY);
	for (const char *next; *text; text = next) {
		gunichar c = g_utf8_get_char(text);

		if (out->len >= limit) {
			weft_encode_literal(out, "...");
			return false;
		}
		next = g_utf8_next_char(text);
		if (c != '"' && !weft_display_is_unsafe(c)) {
			weft_encode_bytes(out, text, next - text);
			continue;
		}
		weft_encode_literal(out, c == '"' ? "'" : g_unichar_isspace(c) ? " " : "\uFFFD");
		kept = false;
	}
	return kept;
}

bool weft_paje_quote(GString *out, const char *text)
{
	weft_encode_literal(out, "\"");

	bool kept = spell(out, text);

	weft_encode_literal(out, "\"");
	return kept;
}

void weft_paje_add_string(struct paje_writer *writer, uint32_t field, const char *text)
{
	weft_paje_quote(paje_add(writer, field), text);
}

void weft_paje_add_text(struct paje_writer *writer, uint32_t field, weft_text text)
{
	if (!weft_paje_quote(paje_add(writer, field), weft_archive_text(writer->archive, text)))
		g_hash_table_add(writer->changed_texts, GUINT_TO_POINTER(text));
}

void weft_paje_add_keyed(struct paje_writer *writer, uint32_t field, uint32_t key,
			 union weft_value value)
{
	uint32_t type = writer->archive->keys[key].value_type;

	if (type == WEFT_VALUE_TEXT)
		weft_paje_add_text(writer, field, (weft_text)value.integer);
	else if (type == WEFT_VALUE_REAL)
		weft_encode_real(paje_add(writer, field), WEFT_FORMAT_TEXT, value.real);
	else if (type == WEFT_VALUE_INTEGER)
		paje_add_integer(writer, field, value.integer);
	else
		weft_encode_unsigned(paje_add(writer, field), (uint64_t)value.integer);
}

static struct paje_field_syntax syntax_of(const struct paje_writer *writer, uint32_t field)
{
	static const char *const types[] = {[WEFT_VALUE_INTEGER] = "int",
					    [WEFT_VALUE_UNSIGNED] = "int",
					    [WEFT_VALUE_REAL] = "double",
					    [WEFT_VALUE_TEXT] = "string",
					    [WEFT_VALUE_MEMBER] = "int"};
	uint32_t key = field - PAJE_FIELDS;

	if (field == PAJE_VALUE && writer->signature.kind == PAJE_SET_VARIABLE)
		return (struct paje_field_syntax){weft_paje_fields[field].name, "double"};
	return field < PAJE_FIELDS
		       ? weft_paje_fields[field]
		       : (struct paje_field_syntax){writer->key_labels[key],
						    types[writer->archive->keys[key].value_type]};
}

static const struct paje_signature *declare_shape(struct paje_writer *writer)
{
	struct paje_signature *shape = g_new(struct paje_signature, 1);

	*shape = writer->signature;
	shape->id = g_hash_table_size(writer->shapes);
	g_hash_table_add(writer->shapes, shape);
	g_string_append_printf(writer->header, "%%EventDef %s %u\n",
			       weft_paje_kinds[shape->kind].name, shape->id);
	for (uint32_t i = 0; i < shape->count; i++) {
		struct paje_field_syntax field = syntax_of(writer, shape->fields[i]);

		g_string_append_printf(writer->header, "%% %s %s\n", field.name, field.type);
	}
	g_string_append(writer->header, "%EndEventDef\n");
	return shape;
}

static inline uint32_t find_id(struct paje_writer *writer)
{
	const struct paje_signature *wanted = &writer->signature;
	const struct paje_signature **recent =
		&writer->recent[wanted->kind][wanted->count % PAJE_RECENT_SHAPES];

	if (G_UNLIKELY(!*recent || !same_signature(*recent, wanted)) &&
	    !(*recent = g_hash_table_lookup(writer->shapes, wanted)))
		*recent = declare_shape(writer);
	return (*recent)->id;
}

void weft_paje_end_definition(struct paje_writer *writer)
{
	weft_encode_integer(writer->definitions, find_id(writer));
	weft_encode_bytes(writer->definitions, writer->values->str, writer->values->len);
	weft_encode_literal(writer->definitions, "\n");
}

void weft_paje_end_timed(struct paje_writer *writer, int64_t time, int64_t turn)
{
	uint32_t id = find_id(writer);
	const GString *values = writer->values;
	char *room = weft_sorter_add(writer->timed, (struct weft_sort_key){time, turn, 0},
				     sizeof id + values->len);

	memcpy(mempcpy(room, &id, sizeof id), values->str, values->len);
}

void weft_paje_write_timed(struct paje_writer *writer, struct weft_sink *sink)
{
	const struct weft_sorted *line;

	for (uint64_t i = 0; (line = weft_sorter_next(writer->timed)); i++) {
		uint32_t id;

		if (i % PROGRESS_LINES == 0)
			weft_progress("writing", weft_sorter_share(writer->timed));
		memcpy(&id, line->bytes, sizeof id);
		weft_encode_integer(sink->out, id);
		weft_encode_literal(sink->out, " ");
		weft_encode_fixed(sink->out, line->key.first, DECIMALS);
		weft_encode_bytes(sink->out, line->bytes + sizeof id, line->size - sizeof id);
		weft_encode_literal(sink->out, "\n");
		weft_sink_drain(sink);
	}
}
