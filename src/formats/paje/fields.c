#include "formats/paje/reader.h"

#include <inttypes.h>

void weft_paje_fail(struct paje_reader *reader, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	g_autofree char *cause = g_strdup_vprintf(format, arguments);
	va_end(arguments);

	g_autofree char *valid = g_utf8_make_valid(cause, -1);

	if (!reader->error)
		weft_input_fail(reader->import->input, &reader->error, "%s", valid);
}

const char *weft_paje_unquote(const struct paje_reader *reader, const char *word)
{
	return reader->producer == PAJE_WEFT && strcmp(word, PAJE_EMPTY) == 0 ? "" : word;
}

const char *weft_paje_string(struct paje_reader *reader, enum paje_field field)
{
	const struct paje_word *word = paje_word(reader, field);

	return word ? weft_paje_unquote(reader, word->text) : "";
}

weft_text weft_paje_text(struct paje_reader *reader, enum paje_field field)
{
	return weft_builder_text(reader->builder, weft_paje_string(reader, field));
}

/* Some producers print numbers as their user's locale does. */
static G_GNUC_NO_INLINE bool mend_comma(struct paje_reader *reader, char *text)
{
	char *comma = text + strspn(text, "+-0123456789");

	if (*comma != ',' || comma[1 + strspn(comma + 1, "+-0123456789eE")])
		return false;
	*comma = '.';
	reader->oddities[PAJE_DECIMAL_COMMAS]++;
	return true;
}

int64_t weft_paje_time(struct paje_reader *reader, enum paje_field field)
{
	const struct paje_word *word = paje_word(reader, field);
	int64_t time = 0;

	if (!word)
		return 0;
	while (!weft_paje_parse_time(word, reader->exponent, &time)) {
		if (!mend_comma(reader, word->text)) {
			weft_paje_fail(reader, "'%.80s' is not a time", word->text);
			return 0;
		}
	}
	if (G_LIKELY(ABS(time) <= WEFT_FURTHEST_TIME))
		return time;
	weft_paje_fail(reader, "the time %.80s is more than 73 years from 0; see --time-unit",
		       word->text);
	return 0;
}

int64_t weft_paje_integer(struct paje_reader *reader, enum paje_field field, int64_t least,
			  int64_t most, int64_t absent)
{
	const struct paje_word *word = paje_word(reader, field);
	int64_t number;

	if (!word)
		return absent;
	if (weft_paje_parse_integer(word->text, &number) && number >= least && number <= most)
		return number;
	weft_paje_fail(reader, "%s is '%.80s', not a number from %" PRId64 " to %" PRId64,
		       weft_paje_fields[field].name, word->text, least, most);
	return absent;
}

uint32_t weft_paje_index(struct paje_reader *reader, enum paje_field field, uint32_t count)
{
	return (uint32_t)weft_paje_integer(reader, field, -1, (int64_t)count - 1, -1);
}

uint32_t weft_paje_colour(struct paje_reader *reader, uint32_t absent)
{
	const char *text = weft_paje_string(reader, PAJE_COLOR);
	uint32_t colour;

	if (!*text || paje_word(reader, PAJE_PLAIN))
		return absent;
	if (weft_paje_parse_colour(text, &colour))
		return colour;
	reader->oddities[PAJE_BAD_COLOURS]++;
	return absent;
}

static bool parse_number(const char *text, enum weft_value_type type, union weft_value *value)
{
	if (type == WEFT_VALUE_REAL)
		return weft_paje_parse_real(text, &value->real);
	if (type == WEFT_VALUE_INTEGER)
		return weft_paje_parse_integer(text, &value->integer);
	return g_ascii_string_to_unsigned(text, 10, 0, UINT64_MAX, (guint64 *)&value->integer,
					  NULL);
}

union weft_value weft_paje_number(struct paje_reader *reader, const struct paje_word *word,
				  enum weft_value_type type)
{
	union weft_value value = {0};

	while (!parse_number(word->text, type, &value)) {
		if (!mend_comma(reader, word->text)) {
			weft_paje_fail(reader, "'%.80s' is not a number", word->text);
			break;
		}
	}
	return value;
}

void *weft_paje_allocate(struct paje_reader *reader, size_t size)
{
	void *item = g_malloc0(size);

	g_ptr_array_add(reader->owned, item);
	return item;
}

GHashTable *weft_paje_table_new(struct paje_reader *reader)
{
	GHashTable *table = g_hash_table_new(g_str_hash, g_str_equal);

	g_ptr_array_add(reader->owned_tables, table);
	return table;
}

void weft_paje_put(struct paje_reader *reader, GHashTable *table, const struct paje_word *word,
		   void *item)
{
	g_hash_table_insert(table, g_string_chunk_insert(reader->texts, word->text), item);
	paje_recent(reader, table, word)->table = NULL;
}
