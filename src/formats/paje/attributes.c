/* Extra fields. Their declared types are often wrong, so the values decide. */
#include "formats/paje/reader.h"

#include <math.h>

static bool parse_hex(const char *text, union weft_value *value)
{
	text += g_ascii_strncasecmp(text, "0x", 2) == 0 ? 2 : 0;
	return g_ascii_string_to_unsigned(text, 16, 0, UINT64_MAX, (guint64 *)&value->integer,
					  NULL);
}

/* Among strings, 12e5 is more likely a hash than a number, and 1.2.3 a version. */
static bool is_plain_decimal(const char *text)
{
	return strchr(text, '.') && !text[strspn(text, "-.0123456789")];
}

static enum weft_value_type guess(const struct paje_extra *extra, const char *text,
				  union weft_value *value)
{
	if (extra->is_hex)
		return parse_hex(text, value) ? WEFT_VALUE_UNSIGNED : WEFT_VALUE_TEXT;
	if (weft_paje_parse_integer(text, &value->integer))
		return WEFT_VALUE_INTEGER;
	if (!text[strspn(text, "0123456789")])
		return *text != '0' && g_ascii_string_to_unsigned(text, 10, 0, UINT64_MAX,
								  (guint64 *)&value->integer, NULL)
			       ? WEFT_VALUE_UNSIGNED
			       : WEFT_VALUE_TEXT;
	if ((!extra->is_string || is_plain_decimal(text)) &&
	    weft_paje_parse_real(text, &value->real))
		return WEFT_VALUE_REAL;
	return WEFT_VALUE_TEXT;
}

/* What is no possible size or tag stays an attribute. */
static bool describes_message(enum paje_field meaning, enum weft_value_type type,
			      union weft_value value, struct paje_half *half)
{
	int64_t number = value.integer;

	if (type == WEFT_VALUE_REAL && fabs(value.real) < 0x1p53 && value.real == floor(value.real))
		number = (int64_t)value.real;
	else if (type != WEFT_VALUE_INTEGER && (type != WEFT_VALUE_UNSIGNED || number < 0))
		return false;
	if (meaning == PAJE_SIZE && number >= 0) {
		half->bytes = number;
		return half->has_bytes = true;
	}
	if (meaning == PAJE_TAG && number == (int32_t)number) {
		half->tag = (int32_t)number;
		return half->has_tag = true;
	}
	return false;
}

static uint32_t key_of(struct paje_reader *reader, struct paje_extra *extra,
		       enum weft_value_type type)
{
	if (G_UNLIKELY(extra->keys[type] == WEFT_NONE)) {
		struct weft_key key = {.name = weft_builder_text(reader->builder, extra->name),
				       .value_type = type,
				       .colour = WEFT_NONE};

		extra->keys[type] = weft_builder_intern(reader->builder, WEFT_KEYS,
							extra->stated ? extra->stated : &key);
	}
	return extra->keys[type];
}

uint32_t weft_paje_decode_extras(struct paje_reader *reader, struct paje_half *half)
{
	const GArray *extras = reader->shape->extras;
	uint32_t count = 0;

	for (guint i = 0; i < extras->len; i++) {
		struct paje_extra *extra = &g_array_index(extras, struct paje_extra, i);
		const struct paje_word *word = &reader->words[extra->position];
		union weft_value value = {0};

		if (!extra->is_looked_up) {
			/* A message's size and tag are not the attributes of states of that name.
			 */
			if (!half || (extra->meaning != PAJE_SIZE && extra->meaning != PAJE_TAG))
				extra->stated =
					g_hash_table_lookup(reader->stated_keys, extra->name);
			extra->is_looked_up = true;
		}
		if (word->length == 0)
			continue;

		enum weft_value_type type = extra->stated ? extra->stated->value_type
							  : guess(extra, word->text, &value);

		if (type == WEFT_VALUE_TEXT)
			value.integer = weft_builder_text(reader->builder,
							  weft_paje_unquote(reader, word->text));
		else if (extra->stated)
			value = weft_paje_number(reader, word, type);
		if (!half || !describes_message(extra->meaning, type, value, half))
			reader->attributes[count++] = (struct weft_attribute){
				.value = value, .key = key_of(reader, extra, type)};
	}
	return count;
}
