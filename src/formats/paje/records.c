/* Decodes the lines that say what happens to a container. */
#include "formats/paje/reader.h"

static inline struct paje_container *container_in(struct paje_reader *reader, enum paje_field field)
{
	struct paje_container *container =
		paje_find(reader, reader->containers, paje_word(reader, field));

	if (G_UNLIKELY(!container))
		weft_paje_fail_unknown(reader, field, "container");
	return container;
}

static inline struct paje_type *type_in(struct paje_reader *reader, enum paje_kind kind)
{
	static const char *const names[] = {[PAJE_STATE_TYPE] = "state type",
					    [PAJE_EVENT_TYPE] = "event type",
					    [PAJE_LINK_TYPE] = "link type",
					    [PAJE_VARIABLE_TYPE] = "variable type"};
	struct paje_type *type =
		paje_find(reader, reader->types[kind], paje_word(reader, PAJE_TYPE));

	if (G_UNLIKELY(!type))
		weft_paje_fail_unknown(reader, PAJE_TYPE, names[kind]);
	return type;
}

/* Only the values that are used become regions. */
static inline struct paje_value *value_in(struct paje_reader *reader, struct paje_type *type)
{
	struct paje_value *value =
		type->values ? paje_find(reader, type->values, paje_word(reader, PAJE_VALUE))
			     : NULL;

	if (G_UNLIKELY(!value))
		value = weft_paje_first_use(reader, type);
	if (G_UNLIKELY(value->region == WEFT_NONE) && !value->is_blank)
		value->region = weft_builder_intern(reader->builder, WEFT_REGIONS, &value->row);
	return value;
}

static uint32_t add_place(struct paje_reader *reader, const struct paje_value *value, uint32_t site)
{
	if (value->is_blank) {
		weft_paje_fail(reader, "this value is for links only");
		return WEFT_NONE;
	}

	uint32_t place = weft_builder_intern(reader->builder, WEFT_PLACES,
					     &(struct weft_place){value->region, site});

	if (place == reader->halves_of_transfers->len)
		g_byte_array_append(reader->halves_of_transfers,
				    &(guint8){value->is_half_a_transfer}, 1);
	return place;
}

static uint32_t site_in_source(struct paje_reader *reader)
{
	int64_t line = 0;

	weft_paje_parse_integer(paje_word(reader, PAJE_LINE)->text, &line);

	struct weft_site site = {.module = WEFT_NONE,
				 .file = weft_paje_text(reader, PAJE_FILENAME),
				 .line = line == (uint32_t)line ? (uint32_t)line : 0};

	return site.file ? weft_builder_intern(reader->builder, WEFT_SITES, &site) : WEFT_NONE;
}

static inline uint32_t place_in(struct paje_reader *reader, struct paje_value *value)
{
	if (paje_word(reader, PAJE_SITE)) {
		struct paje_site *site =
			paje_find(reader, reader->sites, paje_word(reader, PAJE_SITE));

		if (!site) {
			weft_paje_fail_unknown(reader, PAJE_SITE, "call site");
			return WEFT_NONE;
		}
		if (site->value != value)
			*site = (struct paje_site){site->index,
						   add_place(reader, value, site->index), value};
		return site->place;
	}
	if (G_UNLIKELY(paje_word(reader, PAJE_LINE)))
		return add_place(reader, value, site_in_source(reader));
	if (G_UNLIKELY(value->place == WEFT_NONE))
		value->place = add_place(reader, value, WEFT_NONE);
	return value->place;
}

static inline void decode_extras(struct paje_reader *reader, struct paje_record *record,
				 struct paje_half *half)
{
	if (reader->shape->extras->len)
		record->attribute_count = weft_paje_decode_extras(reader, half);
}

static void decode_half(struct paje_reader *reader, struct paje_record *record,
			struct paje_type *type)
{
	struct paje_half *half = &record->half;
	const struct paje_word *key = paje_word(reader, PAJE_KEY);

	*half = (struct paje_half){.region = WEFT_NONE, .communicator = WEFT_NONE};
	if (paje_word(reader, PAJE_CONTAINER))
		half->holder = container_in(reader, PAJE_CONTAINER);
	if (paje_word(reader, PAJE_VALUE)) {
		const struct paje_value *value = value_in(reader, type);

		half->region = value->region;
		half->bytes = value->bytes;
		half->tag = value->tag;
	}
	reader->key = key ? key->text : "";
	if (type->has_tags_in_keys)
		weft_paje_tag_in_key(reader->key, &half->tag);
	decode_extras(reader, record, half);
	if (reader->producer == PAJE_WEFT)
		weft_paje_restore_half(reader, record);
}

static void decode_event(struct paje_reader *reader, struct paje_record *record,
			 struct paje_type *type)
{
	bool is_own = reader->producer == PAJE_WEFT;

	if (is_own && (paje_word(reader, PAJE_RECEIVER) || paje_word(reader, PAJE_SENDER))) {
		record->kind = paje_word(reader, PAJE_RECEIVER) ? PAJE_START_LINK : PAJE_END_LINK;
		decode_half(reader, record, type);
	} else if (is_own && paje_word(reader, PAJE_CAUSE)) {
		weft_paje_restore_gap(reader, record);
	} else if (is_own && paje_word(reader, PAJE_PATTERN)) {
		weft_paje_restore_collective(reader, record, value_in(reader, type)->region);
	} else {
		record->place = place_in(reader, value_in(reader, type));
		decode_extras(reader, record, NULL);
	}
}

static void decode_variable(struct paje_reader *reader, struct paje_record *record,
			    struct paje_type *type)
{
	if (G_UNLIKELY(type->key == WEFT_NONE))
		type->key = weft_builder_intern(reader->builder, WEFT_KEYS, &type->row);
	record->number =
		weft_paje_number(reader, paje_word(reader, PAJE_VALUE), type->row.value_type);
}

static void decode_details(struct paje_reader *reader, struct paje_record *record,
			   struct paje_type *type)
{
	switch (record->kind) {
	case PAJE_SET_STATE:
	case PAJE_PUSH_STATE:
		record->place = place_in(reader, value_in(reader, type));
		decode_extras(reader, record, NULL);
		return;
	case PAJE_POP_STATE:
		record->pop = (struct paje_pop){.calls = 1};
		if (reader->producer == PAJE_WEFT)
			weft_paje_restore_pop(reader, &record->pop);
		decode_extras(reader, record, NULL);
		return;
	case PAJE_NEW_EVENT:
		decode_event(reader, record, type);
		return;
	case PAJE_START_LINK:
	case PAJE_END_LINK:
		decode_half(reader, record, type);
		return;
	case PAJE_SET_VARIABLE:
	case PAJE_ADD_VARIABLE:
	case PAJE_SUB_VARIABLE:
		decode_variable(reader, record, type);
		break;
	default:
		break;
	}
	reader->oddities[PAJE_HOMELESS_VALUES] += reader->shape->extras->len;
}

void weft_paje_decode(struct paje_reader *reader, struct paje_record *record)
{
	static const struct {
		enum paje_kind type;
		enum paje_field container;
	} subjects[] = {
		[PAJE_DESTROY] = {PAJE_CONTAINER_TYPE, PAJE_NAME},
		[PAJE_SET_STATE] = {PAJE_STATE_TYPE, PAJE_CONTAINER},
		[PAJE_PUSH_STATE] = {PAJE_STATE_TYPE, PAJE_CONTAINER},
		[PAJE_POP_STATE] = {PAJE_STATE_TYPE, PAJE_CONTAINER},
		[PAJE_RESET_STATE] = {PAJE_STATE_TYPE, PAJE_CONTAINER},
		[PAJE_NEW_EVENT] = {PAJE_EVENT_TYPE, PAJE_CONTAINER},
		[PAJE_SET_VARIABLE] = {PAJE_VARIABLE_TYPE, PAJE_CONTAINER},
		[PAJE_ADD_VARIABLE] = {PAJE_VARIABLE_TYPE, PAJE_CONTAINER},
		[PAJE_SUB_VARIABLE] = {PAJE_VARIABLE_TYPE, PAJE_CONTAINER},
		[PAJE_START_LINK] = {PAJE_LINK_TYPE, PAJE_START_CONTAINER},
		[PAJE_END_LINK] = {PAJE_LINK_TYPE, PAJE_END_CONTAINER},
	};
	enum paje_kind kind = reader->shape->kind;

	record->kind = kind;
	record->time = weft_paje_time(reader, PAJE_TIME);
	record->line = reader->import->input->line;
	record->attribute_count = 0;
	record->container = container_in(reader, subjects[kind].container);

	struct paje_type *type = kind == PAJE_DESTROY ? NULL : type_in(reader, subjects[kind].type);

	record->type = type;
	if (G_UNLIKELY(!record->container || reader->error))
		return;
	if (kind == PAJE_DESTROY)
		record->container->is_forsaken = true;
	else if (G_UNLIKELY(record->container->location == WEFT_NONE))
		weft_paje_locate(reader, record->container);
	decode_details(reader, record, type);
}
