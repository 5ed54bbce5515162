/* Types, values and containers. These take effect as they are read, whatever their time. */
#include "formats/paje/reader.h"

#define ROOT_NAME "0"

void weft_paje_fail_unknown(struct paje_reader *reader, enum paje_field field, const char *what)
{
	weft_paje_fail(reader, "no %s '%.80s' has been defined", what,
		       paje_word(reader, field)->text);
}

static void *look_up(struct paje_reader *reader, GHashTable *table, enum paje_field field,
		     const char *what)
{
	void *item = paje_find(reader, table, paje_word(reader, field));

	if (!item)
		weft_paje_fail_unknown(reader, field, what);
	return item;
}

static const struct paje_word *identifier(struct paje_reader *reader)
{
	const struct paje_word *alias = paje_word(reader, PAJE_ALIAS);

	return alias && alias->length ? alias : paje_word(reader, PAJE_NAME);
}

/* Weft's writer shows some names in a form that suits other readers. */
static const char *true_name(struct paje_reader *reader)
{
	return weft_paje_string(reader, paje_word(reader, PAJE_LABEL) ? PAJE_LABEL : PAJE_NAME);
}

/* A name never hides an alias. */
static void enrol(struct paje_reader *reader, GHashTable *table, void *item)
{
	const struct paje_word *name = paje_word(reader, PAJE_NAME);

	weft_paje_put(reader, table, identifier(reader), item);
	if (!g_hash_table_contains(table, name->text))
		weft_paje_put(reader, table, name, item);
}

static struct paje_type *type_new(struct paje_reader *reader, const char *alias, const char *name)
{
	struct paje_type *type = weft_paje_allocate(reader, sizeof *type);

	type->alias = g_string_chunk_insert(reader->texts, alias);
	type->name = g_string_chunk_insert(reader->texts, name);
	type->text = weft_builder_text(reader->builder, name);
	type->key = WEFT_NONE;
	return type;
}

/* A container's tracks share its time, so a state on two of them must not be one region. */
static void tell_apart(struct paje_reader *reader, struct paje_type *holder, struct paje_type *type)
{
	if (!holder->state_types)
		holder->state_types = weft_paje_table_new(reader);
	if (g_hash_table_insert(holder->state_types, type->name, type))
		return;

	g_autofree char *name = g_strdup_printf("%s (%s)", type->name, type->alias);

	type->text = weft_builder_text(reader->builder, name);
}

static void define_type(struct paje_reader *reader, enum paje_kind kind)
{
	const char *alias = identifier(reader)->text;
	const struct paje_type *earlier = g_hash_table_lookup(reader->types[kind], alias);
	const char *name = true_name(reader);
	struct paje_type *holder =
		look_up(reader, reader->types[PAJE_CONTAINER_TYPE], PAJE_TYPE, "container type");

	/* Files that were joined repeat their types, and each must stay one stack. */
	if (!holder ||
	    (earlier && strcmp(earlier->alias, alias) == 0 && strcmp(earlier->name, name) == 0))
		return;

	struct paje_type *type = type_new(reader, alias, name);

	if (kind == PAJE_STATE_TYPE && reader->producer != PAJE_WEFT)
		tell_apart(reader, holder, type);
	type->colour = weft_paje_colour(reader, WEFT_NONE);
	type->has_tags_in_keys = reader->producer != PAJE_WEFT && strcmp(name, "MPI_LINK") == 0;
	type->row = (struct weft_key){.name = type->text,
				      .unit = weft_paje_text(reader, PAJE_UNIT),
				      .value_type = weft_paje_integer(reader, PAJE_VALUE_TYPE, 0,
								      WEFT_VALUE_TYPES - 1,
								      WEFT_VALUE_REAL),
				      .colour = type->colour};
	if (type->row.value_type == WEFT_VALUE_TEXT)
		weft_paje_fail(reader, "a variable cannot hold text");
	enrol(reader, reader->types[kind], type);
}

static struct paje_value *value_new(struct paje_reader *reader, struct paje_type *type,
				    const char *alias, const char *name)
{
	struct paje_value *value = weft_paje_allocate(reader, sizeof *value);

	value->row = (struct weft_region){.name = weft_builder_text(reader->builder, name),
					  .type = type->text,
					  .colour = type->colour};
	value->region = value->place = WEFT_NONE;
	weft_paje_interpret(reader, alias, name, value);
	if (!type->values)
		type->values = weft_paje_table_new(reader);
	return value;
}

struct paje_value *weft_paje_first_use(struct paje_reader *reader, struct paje_type *type)
{
	const struct paje_word *word = paje_word(reader, PAJE_VALUE);
	struct paje_value *value = value_new(reader, type, word->text, word->text);

	weft_paje_put(reader, type->values, word, value);
	return value;
}

/* Types of different kinds may share an alias. */
void weft_paje_define_value(struct paje_reader *reader, enum paje_field type_field)
{
	bool found = false;

	for (enum paje_kind kind = PAJE_STATE_TYPE; kind <= PAJE_VARIABLE_TYPE; kind++) {
		struct paje_type *type =
			paje_find(reader, reader->types[kind], paje_word(reader, type_field));

		if (!type)
			continue;

		struct paje_value *value = value_new(reader, type, identifier(reader)->text,
						     weft_paje_string(reader, PAJE_NAME));

		value->row.colour = weft_paje_colour(reader, type->colour);
		if (reader->producer == PAJE_WEFT)
			weft_paje_restore_value(reader, value);
		enrol(reader, type->values, value);
		found = true;
	}
	if (!found)
		weft_paje_fail_unknown(reader, type_field, "state, event or link type");
}

static struct paje_container *container_new(struct paje_reader *reader, weft_text name,
					    weft_text type)
{
	struct paje_container *container = weft_paje_allocate(reader, sizeof *container);

	container->now = INT64_MIN;
	container->location = WEFT_NONE;
	container->row = (struct weft_location){.start = INT64_MAX,
						.end = INT64_MIN,
						.parent = WEFT_NONE,
						.name = name,
						.type = type,
						.rank = WEFT_NONE,
						.thread = WEFT_NONE};
	return container;
}

void weft_paje_locate(struct paje_reader *reader, struct paje_container *container)
{
	struct weft_output *output = weft_builder_output(reader->builder);
	uint32_t location = weft_builder_add(reader->builder, WEFT_LOCATIONS, &container->row);

	container->location = location;
	container->events = weft_stream_open(output, WEFT_EVENTS, location);
	container->event_attributes = weft_stream_open(output, WEFT_EVENT_ATTRIBUTES, location);
	container->samples = weft_stream_open(output, WEFT_SAMPLES, location);
	container->gaps = weft_stream_open(output, WEFT_GAPS, location);
	g_ptr_array_add(reader->locations, container);
}

void weft_paje_define_root(struct paje_reader *reader)
{
	struct paje_type *type = type_new(reader, ROOT_NAME, ROOT_NAME);

	reader->root = container_new(reader, type->text, type->text);
	g_hash_table_insert(reader->types[PAJE_CONTAINER_TYPE], ROOT_NAME, type);
	g_hash_table_insert(reader->containers, ROOT_NAME, reader->root);
}

/* Only its last part counts, so that a trace that was moved is whole, and none reaches outside its
 * folder. GTG's users write "0" for none, and it prints a null pointer as it is. */
static void note_further_file(struct paje_reader *reader)
{
	const char *path = weft_paje_string(reader, PAJE_FILENAME);

	if (!g_strv_contains((const char *const[]){"", "0", "(null)", NULL}, path))
		g_ptr_array_add(reader->further_files, g_path_get_basename(path));
}

static void create_container(struct paje_reader *reader)
{
	int64_t time = weft_paje_time(reader, PAJE_TIME);
	const struct paje_type *type =
		look_up(reader, reader->types[PAJE_CONTAINER_TYPE], PAJE_TYPE, "container type");
	struct paje_container *parent =
		look_up(reader, reader->containers, PAJE_CONTAINER, "container");

	if (reader->locations->len >= WEFT_MOST_LOCATIONS)
		weft_paje_fail(reader, "there are more than %d containers", WEFT_MOST_LOCATIONS);
	if (!type || !parent || reader->error)
		return;

	struct paje_container *container = container_new(
		reader, weft_builder_text(reader->builder, true_name(reader)), type->text);
	const struct paje_container *twin =
		paje_find(reader, reader->containers, identifier(reader));

	container->parent = parent;
	container->alias = g_string_chunk_insert(reader->texts, identifier(reader)->text);
	container->row.start = time;
	container->row.parent = parent == reader->root ? WEFT_NONE : parent->location;
	if (reader->producer == PAJE_WEFT)
		weft_paje_restore_location(reader, container);
	else
		weft_paje_identify(reader, type, container);
	if (reader->error)
		return;
	reader->end = MAX(reader->end, time);
	reader->oddities[PAJE_TWIN_CONTAINERS] +=
		twin && !twin->is_forsaken && g_strcmp0(twin->alias, container->alias) == 0;
	note_further_file(reader);
	weft_paje_locate(reader, container);
	enrol(reader, reader->containers, container);
	weft_paje_restore_tracks(reader, container);
}

void weft_paje_define(struct paje_reader *reader)
{
	enum paje_kind kind = reader->shape->kind;

	if (kind == PAJE_UNKNOWN_KIND) {
		reader->oddities[PAJE_UNKNOWN_RECORDS]++;
		return;
	}
	reader->oddities[PAJE_HOMELESS_VALUES] += reader->shape->extras->len;
	weft_paje_detect_producer(reader);
	if (kind == PAJE_CREATE)
		create_container(reader);
	else if (kind == PAJE_TRACE_FILE)
		note_further_file(reader);
	else if (kind != PAJE_ENTITY_VALUE)
		define_type(reader, kind);
	else if (paje_word(reader, PAJE_NOTE))
		weft_paje_take_note(reader);
	else
		weft_paje_define_value(reader, PAJE_TYPE);
}
