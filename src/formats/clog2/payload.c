#include "formats/clog2/payload.h"

#include "formats/kit/endian.h"

#define TOKENS "hdlxXeEs"
#define AGAIN " at end"
#define UNNAMED "value "
#define BEFORE_NAME " ,;.\t\n"
#define AFTER_NAME " =:\t\n"

enum {
	MOST_FIELDS = WEFT_CLOG2_FORMAT_SIZE / 2,
	LEAST_TEXT = 3, /* characters, to tell a text from a number */
};

/* For a text, of the length before it. */
static size_t size_of(char token)
{
	if (token == 'h' || token == 's')
		return 2;
	return token == 'd' || token == 'x' || token == 'e' ? 4 : 8;
}

static enum weft_value_type type_of(char token)
{
	if (token == 's')
		return WEFT_VALUE_TEXT;
	if (token == 'e' || token == 'E')
		return WEFT_VALUE_REAL;
	return token == 'x' || token == 'X' ? WEFT_VALUE_UNSIGNED : WEFT_VALUE_INTEGER;
}

struct field {
	char token;
	uint32_t key;
};

struct weft_clog2_unpacker {
	struct weft_clog2_payloads *payloads;
	uint32_t text_key; /* WEFT_NONE where there is a format */
	uint32_t count;
	struct field fields[MOST_FIELDS];
};

static uint32_t key_of(struct weft_builder *builder, const char *label, bool again, char token)
{
	g_autofree char *name = g_strconcat(label, again ? AGAIN : "", NULL);

	return weft_builder_intern(
		builder, WEFT_KEYS,
		&(struct weft_key){weft_builder_text(builder, name), 0, type_of(token), WEFT_NONE});
}

static char *trim(const char *start, const char *end)
{
	while (start < end && strchr(BEFORE_NAME, *start))
		start++;
	while (start < end && strchr(AFTER_NAME, end[-1]))
		end--;
	return g_strndup(start, end - start);
}

static void parse(struct weft_clog2_unpacker *unpacker, const char *format, bool again)
{
	g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

	for (const char *words = format, *at = format; (at = strchr(at, '%')) && at[1]; at += 2) {
		if (!strchr(TOKENS, at[1]))
			continue;

		char *label = trim(words, at);

		if (!*label || g_hash_table_contains(taken, label)) {
			g_free(label);
			label = g_strdup_printf(UNNAMED "%u", unpacker->count + 1);
		}
		unpacker->fields[unpacker->count++] = (struct field){
			.token = at[1],
			.key = key_of(unpacker->payloads->builder, label, again, at[1])};
		g_hash_table_add(taken, label);
		words = at + 2;
	}
}

struct weft_clog2_unpacker *weft_clog2_unpacker_new(struct weft_clog2_payloads *payloads,
						    const char *format, bool again)
{
	struct weft_clog2_unpacker *unpacker = g_new(struct weft_clog2_unpacker, 1);

	*unpacker = (struct weft_clog2_unpacker){.payloads = payloads, .text_key = WEFT_NONE};
	parse(unpacker, format, again);
	if (unpacker->count == 0) {
		unpacker->text_key = key_of(payloads->builder, "text", again, 's');
		parse(unpacker, "%X%X%X%X", again);
	}
	return unpacker;
}

static void attach(struct weft_stream *attributes, int64_t subject, uint32_t key,
		   union weft_value value)
{
	*weft_stream_add(attributes, struct weft_attribute) =
		(struct weft_attribute){subject, value, key};
}

static union weft_value text_of(const struct weft_clog2_unpacker *unpacker, const uint8_t *bytes,
				size_t length)
{
	char text[WEFT_CLOG2_PAYLOAD_SIZE + 1] = "";

	return (union weft_value){
		weft_builder_text(unpacker->payloads->builder, memcpy(text, bytes, length))};
}

/* Programs pass plain strings as payloads, and MPE then copies whatever follows them too. */
static bool is_text(const uint8_t *payload, size_t length)
{
	static const uint8_t zeros[WEFT_CLOG2_PAYLOAD_SIZE];

	for (size_t i = 0; i < length; i++)
		if (g_ascii_iscntrl(payload[i]) && !g_ascii_isspace(payload[i]))
			return false;
	return (length >= LEAST_TEXT ||
		memcmp(payload + length, zeros, sizeof zeros - length) == 0) &&
	       g_utf8_validate_len((const char *)payload, length, NULL);
}

static union weft_value number_of(char token, uint64_t bits)
{
	float narrow;

	if (token == 'e') {
		memcpy(&narrow, &(uint32_t){(uint32_t)bits}, sizeof narrow);
		return (union weft_value){.real = narrow};
	}
	return (union weft_value){token == 'h'   ? (int16_t)bits
				  : token == 'd' ? (int32_t)bits
						 : (int64_t)bits};
}

/* False if the payload ends before its format does. */
static bool unpack_fields(struct weft_clog2_unpacker *unpacker, const uint8_t *payload,
			  struct weft_stream *attributes, int64_t subject)
{
	for (size_t i = 0, at = 0; i < unpacker->count; i++) {
		const struct field *field = &unpacker->fields[i];
		size_t size = size_of(field->token);

		if (at + size > WEFT_CLOG2_PAYLOAD_SIZE)
			return false;

		uint64_t bits = weft_load(payload + at, size, true);

		at += size;
		if (field->token != 's') {
			attach(attributes, subject, field->key, number_of(field->token, bits));
			continue;
		}
		if (at + bits > WEFT_CLOG2_PAYLOAD_SIZE)
			return false;
		attach(attributes, subject, field->key, text_of(unpacker, payload + at, bits));
		at += bits;
	}
	return true;
}

void weft_clog2_unpack(struct weft_clog2_unpacker *unpacker, const uint8_t *payload,
		       struct weft_stream *attributes, int64_t subject)
{
	bool may_be_text = unpacker->text_key != WEFT_NONE;
	size_t length = may_be_text ? strnlen((const char *)payload, WEFT_CLOG2_PAYLOAD_SIZE) : 0;

	if (!may_be_text || !is_text(payload, length))
		unpacker->payloads->overruns +=
			!unpack_fields(unpacker, payload, attributes, subject);
	else if (length > 0)
		attach(attributes, subject, unpacker->text_key, text_of(unpacker, payload, length));
}

struct label {
	char text[WEFT_CLOG2_FORMAT_SIZE]; /* with its "=" */
	size_t length;                     /* 0 if no format can name the key */
	guint64 place;                     /* counts from 1: where it needs no name; or 0 */
	bool again;
};

struct weft_clog2_packer {
	const struct weft_archive *archive;
	struct label labels[];
};

static struct label label_of(const struct weft_archive *archive, const struct weft_key *key)
{
	const char *whole = weft_archive_text(archive, key->name);
	struct label label = {.again = g_str_has_suffix(whole, AGAIN)};
	size_t length = strlen(whole) - (label.again ? strlen(AGAIN) : 0);
	g_autofree char *name = trim(whole, whole + length);

	if (key->value_type == WEFT_VALUE_MEMBER || length == 0 || strlen(name) != length ||
	    strchr(name, '%') || length + strlen("=%d") >= sizeof label.text)
		return label;
	label.length = g_snprintf(label.text, sizeof label.text, "%s=", name);
	if (g_str_has_prefix(name, UNNAMED))
		g_ascii_string_to_unsigned(name + strlen(UNNAMED), 10, 1, MOST_FIELDS, &label.place,
					   NULL);
	return label;
}

struct weft_clog2_packer *weft_clog2_packer_new(const struct weft_archive *archive)
{
	struct weft_clog2_packer *packer =
		g_malloc(sizeof *packer + archive->counts[WEFT_KEYS] * sizeof(struct label));

	packer->archive = archive;
	for (uint32_t i = 0; i < archive->counts[WEFT_KEYS]; i++)
		packer->labels[i] = label_of(archive, &archive->keys[i]);
	return packer;
}

void weft_clog2_packer_free(struct weft_clog2_packer *packer)
{
	g_free(packer);
}

/* With `narrow`, the least that holds the value exactly. */
static char token_for(uint32_t type, union weft_value value, bool narrow, uint64_t *bits)
{
	*bits = (uint64_t)value.integer;
	if (type == WEFT_VALUE_UNSIGNED)
		return narrow && *bits <= UINT32_MAX ? 'x' : 'X';
	if (type == WEFT_VALUE_INTEGER && narrow && value.integer == (int32_t)value.integer)
		return value.integer == (int16_t)value.integer ? 'h' : 'd';
	if (type == WEFT_VALUE_INTEGER)
		return 'l';
	if (!narrow || !(ABS(value.real) <= FLT_MAX) || (float)value.real != value.real)
		return 'E';

	uint32_t half;

	memcpy(&half, &(float){(float)value.real}, sizeof half);
	*bits = half;
	return 'e';
}

/* Returns how many had no room. */
static uint32_t fill(const struct weft_clog2_packer *packer, const struct weft_attribute *attribute,
		     const struct weft_attribute *end, bool again, bool narrow,
		     struct weft_clog2_payload *payload)
{
	size_t used = 0, length = 0;
	uint32_t left = 0;

	*payload = (struct weft_clog2_payload){0};
	for (; attribute < end; attribute++) {
		const struct label *label = &packer->labels[attribute->key];
		uint32_t type = packer->archive->keys[attribute->key].value_type;

		if (label->length == 0 || label->again != again)
			continue;

		const char *text = weft_archive_text(
			packer->archive, type == WEFT_VALUE_TEXT ? attribute->value.integer : 0);
		size_t text_length = strnlen(text, WEFT_CLOG2_PAYLOAD_SIZE);
		size_t name = label->place == payload->count + 1 ? 0 : label->length;
		size_t space = name > 0 && length > 0;
		uint64_t bits = text_length;
		char token = type == WEFT_VALUE_TEXT
				     ? 's'
				     : token_for(type, attribute->value, narrow, &bits);

		if (used + size_of(token) + text_length > sizeof payload->bytes ||
		    length + space + name + strlen("%d") >= sizeof payload->format) {
			left++;
			continue;
		}
		payload->format[length] = ' ';
		memcpy(payload->format + length + space, label->text, name);
		length += space + name;
		payload->format[length++] = '%';
		payload->format[length++] = token;
		weft_store(payload->bytes + used, size_of(token), true, bits);
		memcpy(payload->bytes + used + size_of(token), text, text_length);
		used += size_of(token) + text_length;
		payload->count++;
	}
	return left;
}

/* Wide types first: each format is a state of its own in Jumpshot's legend. */
void weft_clog2_pack(const struct weft_clog2_packer *packer,
		     const struct weft_attribute *attributes, uint32_t count,
		     struct weft_clog2_payload *first, struct weft_clog2_payload *final)
{
	const struct weft_attribute *end = attributes + count;
	bool narrow = fill(packer, attributes, end, false, false, first) > 0;

	if (narrow)
		fill(packer, attributes, end, false, true, first);
	if (!final)
		return;
	fill(packer, attributes, end, true, narrow, final);
	if (strcmp(first->format, final->format) != 0)
		final->count = 0;
}
