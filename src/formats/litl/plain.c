#include "formats/litl/plain.h"

#include "formats/kit/format.h"

enum {
	MOST_WORDS = WEFT_LITL_LARGEST_PAYLOAD / 8 + 1,
};

/* What a key means: one of these, or a word's place from FIRST_WORD on. */
enum {
	FOREIGN = -1,
	TEXT,
	SIZE,
	FIRST_WORD,
};

static const char *const type_names[WEFT_LITL_TYPES] = {"LiTL regular", "LiTL raw", "LiTL packed"};
static const char *const key_names[FIRST_WORD] = {"text", "size"};

/* EZTrace ends the name of each file in "rank_N". Otherwise a rank is the place in the archive. */
uint32_t *weft_litl_ranks(const char *const *names, uint32_t count)
{
	uint32_t *ranks = g_new(uint32_t, count);
	g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
	bool named = true;

	for (uint32_t i = 0; named && i < count; i++) {
		const char *tail = g_strrstr(names[i], "rank_");
		guint64 rank = 0;

		named = tail &&
			g_ascii_string_to_unsigned(tail + strlen("rank_"), 10, 0,
						   WEFT_MOST_LOCATIONS, &rank, NULL) &&
			g_hash_table_add(taken, GUINT_TO_POINTER(rank));
		ranks[i] = (uint32_t)rank;
	}
	for (uint32_t i = 0; !named && i < count; i++)
		ranks[i] = i;
	return ranks;
}

struct weft_litl_marks weft_litl_marks_open(struct weft_builder *builder, uint32_t location)
{
	struct weft_output *output = weft_builder_output(builder);

	return (struct weft_litl_marks){weft_stream_open(output, WEFT_EVENTS, location),
					weft_stream_open(output, WEFT_EVENT_ATTRIBUTES, location)};
}

void weft_litl_marks_close(struct weft_litl_marks *marks)
{
	weft_stream_close(&marks->events);
	weft_stream_close(&marks->attributes);
}

struct weft_litl_plain_reader {
	struct weft_builder *builder;
	struct weft_litl_layout layout;
	GHashTable *places[WEFT_LITL_TYPES]; /* by code, plus 1 */
	GArray *keys;                        /* by meaning, plus 1 */
};

struct weft_litl_plain_reader *weft_litl_plain_reader_new(struct weft_builder *builder,
							  struct weft_litl_layout layout)
{
	struct weft_litl_plain_reader *reader = g_new(struct weft_litl_plain_reader, 1);

	*reader =
		(struct weft_litl_plain_reader){.builder = builder,
						.layout = layout,
						.keys = g_array_new(FALSE, TRUE, sizeof(uint32_t))};
	for (int type = 0; type < WEFT_LITL_TYPES; type++)
		reader->places[type] = g_hash_table_new(NULL, NULL);
	return reader;
}

void weft_litl_plain_reader_free(struct weft_litl_plain_reader *reader)
{
	for (int type = 0; type < WEFT_LITL_TYPES; type++)
		g_hash_table_unref(reader->places[type]);
	g_array_unref(reader->keys);
	g_free(reader);
}

static uint32_t place_of(struct weft_litl_plain_reader *reader, const struct weft_litl_event *event)
{
	GHashTable *places = reader->places[event->type];
	uint32_t known =
		GPOINTER_TO_UINT(g_hash_table_lookup(places, GUINT_TO_POINTER(event->code)));

	if (G_LIKELY(known))
		return known - 1;

	struct weft_builder *builder = reader->builder;
	g_autofree char *name = g_strdup_printf("0x%x", event->code);
	struct weft_region region = {weft_builder_text(builder, name),
				     weft_builder_text(builder, type_names[event->type]),
				     WEFT_PARADIGM_USER, WEFT_NONE};
	uint32_t place = weft_builder_intern(
		builder, WEFT_PLACES,
		&(struct weft_place){weft_builder_intern(builder, WEFT_REGIONS, &region),
				     WEFT_NONE});

	g_hash_table_insert(places, GUINT_TO_POINTER(event->code), GUINT_TO_POINTER(place + 1));
	return place;
}

static G_GNUC_NO_INLINE uint32_t add_key(struct weft_builder *builder, size_t meaning)
{
	g_autofree char *name = meaning < FIRST_WORD
					? g_strdup(key_names[meaning])
					: g_strdup_printf("p%zu", meaning - FIRST_WORD + 1);

	return weft_builder_intern(builder, WEFT_KEYS,
				   &(struct weft_key){.name = weft_builder_text(builder, name),
						      .value_type = meaning == TEXT
									    ? WEFT_VALUE_TEXT
									    : WEFT_VALUE_UNSIGNED,
						      .colour = WEFT_NONE});
}

static inline void attach(struct weft_litl_plain_reader *reader, struct weft_litl_marks *marks,
			  int64_t subject, size_t meaning, uint64_t value)
{
	if (G_UNLIKELY(meaning >= reader->keys->len))
		g_array_set_size(reader->keys, meaning + 1);

	uint32_t *key = &g_array_index(reader->keys, uint32_t, meaning);

	if (G_UNLIKELY(!*key))
		*key = add_key(reader->builder, meaning) + 1;
	*weft_stream_add(&marks->attributes, struct weft_attribute) =
		(struct weft_attribute){subject, {(int64_t)value}, *key - 1};
}

/* False unless the text would give back the same bytes. */
static bool is_text(const struct weft_litl_event *event)
{
	const char *bytes = (const char *)event->payload;

	return event->count > 0 && bytes[event->count - 1] == '\0' &&
	       g_utf8_validate_len(bytes, event->count - 1, NULL);
}

void weft_litl_plain_read(struct weft_litl_plain_reader *reader, struct weft_litl_marks *marks,
			  int64_t time, const struct weft_litl_event *event)
{
	int64_t number = weft_litl_mark(marks, time, place_of(reader, event));

	if (event->type == WEFT_LITL_REGULAR) {
		for (size_t i = 0; i < event->count; i++)
			attach(reader, marks, number, FIRST_WORD + i,
			       weft_litl_word(&reader->layout, event->payload, i));
	} else if (event->type == WEFT_LITL_RAW && is_text(event)) {
		attach(reader, marks, number, TEXT,
		       weft_builder_text(reader->builder, (const char *)event->payload));
	} else {
		attach(reader, marks, number, SIZE, event->count);
		for (size_t at = 0; at < event->count; at += 8)
			attach(reader, marks, number, FIRST_WORD + at / 8,
			       weft_load(event->payload + at, MIN(8, event->count - at), false));
	}
}

struct origin {
	int64_t code;
	enum weft_litl_type type;
};

struct weft_litl_plain_writer {
	const struct weft_archive *archive;
	struct origin *origins; /* by region */
	int *meanings;          /* by key */
	uint64_t words[MOST_WORDS];
};

static struct origin origin_of(const struct weft_archive *archive, const struct weft_region *region)
{
	const char *name = weft_archive_text(archive, region->name);
	guint64 code;

	for (int type = 0; type < WEFT_LITL_TYPES; type++)
		if (strcmp(weft_archive_text(archive, region->type), type_names[type]) == 0 &&
		    g_str_has_prefix(name, "0x") &&
		    g_ascii_string_to_unsigned(name + 2, 16, 0, UINT32_MAX, &code, NULL) &&
		    code != WEFT_LITL_LINK_CODE)
			return (struct origin){(int64_t)code, type};
	return (struct origin){.code = -1};
}

static int meaning_of(const struct weft_archive *archive, const struct weft_key *key)
{
	const char *name = weft_archive_text(archive, key->name);
	guint64 place;

	if (key->value_type == WEFT_VALUE_TEXT && strcmp(name, key_names[TEXT]) == 0)
		return TEXT;
	if (key->value_type != WEFT_VALUE_UNSIGNED)
		return FOREIGN;
	if (name[0] == 'p' && g_ascii_string_to_unsigned(name + 1, 10, 1, MOST_WORDS, &place, NULL))
		return FIRST_WORD + (int)place - 1;
	return strcmp(name, key_names[SIZE]) == 0 ? SIZE : FOREIGN;
}

struct weft_litl_plain_writer *weft_litl_plain_writer_new(const struct weft_archive *archive)
{
	struct weft_litl_plain_writer *writer = g_new(struct weft_litl_plain_writer, 1);

	writer->archive = archive;
	writer->origins = g_new(struct origin, archive->counts[WEFT_REGIONS]);
	writer->meanings = g_new(int, archive->counts[WEFT_KEYS]);
	for (uint32_t i = 0; i < archive->counts[WEFT_REGIONS]; i++)
		writer->origins[i] = origin_of(archive, &archive->regions[i]);
	for (uint32_t i = 0; i < archive->counts[WEFT_KEYS]; i++)
		writer->meanings[i] = meaning_of(archive, &archive->keys[i]);
	return writer;
}

void weft_litl_plain_writer_free(struct weft_litl_plain_writer *writer)
{
	g_free(writer->origins);
	g_free(writer->meanings);
	g_free(writer);
}

int64_t weft_litl_plain_code(const struct weft_litl_plain_writer *writer, uint32_t region)
{
	return writer->origins[region].code;
}

static bool gather_words(struct weft_litl_plain_writer *writer,
			 const struct weft_attribute *attributes, uint32_t count)
{
	for (uint32_t i = 0; i < count; i++) {
		if (writer->meanings[attributes[i].key] != FIRST_WORD + (int)i)
			return false;
		writer->words[i] = (uint64_t)attributes[i].value.integer;
	}
	return true;
}

/* NULL unless the attributes stand for bytes. */
static const void *gather_bytes(struct weft_litl_plain_writer *writer,
				const struct weft_attribute *attributes, uint32_t count,
				uint64_t *size)
{
	int first = count ? writer->meanings[attributes->key] : FOREIGN;

	if (first == TEXT && count == 1) {
		const char *text =
			weft_archive_text(writer->archive, (weft_text)attributes->value.integer);

		*size = strlen(text) + 1;
		return text;
	}
	if (first != SIZE || !gather_words(writer, attributes + 1, count - 1))
		return NULL;
	for (uint32_t i = 0; i < count - 1; i++)
		writer->words[i] = GUINT64_TO_LE(writer->words[i]);
	*size = (uint64_t)attributes->value.integer;
	return (*size + 7) / 8 == count - 1 ? writer->words : NULL;
}

bool weft_litl_plain_write(struct weft_litl_plain_writer *writer, struct weft_litl_chunks *chunks,
			   uint64_t time, const struct weft_moment *event)
{
	struct origin origin = writer->origins[writer->archive->places[event->event->place].region];
	uint32_t count = event->attribute_count;
	uint64_t size;

	if (origin.code < 0)
		return false;
	if (origin.type == WEFT_LITL_REGULAR) {
		if (count > UINT8_MAX || !gather_words(writer, event->attributes, count))
			return false;
		weft_litl_put_words(chunks, time, (uint32_t)origin.code, writer->words, count);
		return true;
	}

	const void *bytes = gather_bytes(writer, event->attributes, count, &size);

	if (!bytes || size > WEFT_LITL_LARGEST_PAYLOAD)
		return false;
	weft_litl_put_bytes(chunks, time, (uint32_t)origin.code, origin.type, bytes, size);
	return true;
}
