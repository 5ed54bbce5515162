/* Types, values and containers. pj_dump wants each type to belong to one type of container, so a
 * name is defined again for each that uses it. */
#include "formats/paje/writer.h"

struct definition {
	uint32_t kind, owner, name;
	uint64_t variant;
	uint32_t number;
	GString *word; /* of a value */
};

static guint hash_definition(const void *key)
{
	const struct definition *definition = key;

	return ((definition->kind * 8191 + definition->owner) * 8191 + definition->name) * 8191 +
	       (guint)(definition->variant + (definition->variant >> 32) * 127);
}

static gboolean same_definition(const void *first, const void *second)
{
	const struct definition *a = first, *b = second;

	return a->kind == b->kind && a->owner == b->owner && a->name == b->name &&
	       a->variant == b->variant;
}

static void free_definition(void *item)
{
	struct definition *definition = item;

	if (definition->word)
		g_string_free(definition->word, TRUE);
	g_free(definition);
}

GHashTable *weft_paje_numbers_new(void)
{
	return g_hash_table_new_full(hash_definition, same_definition, free_definition, NULL);
}

static struct definition definition_of(enum paje_kind kind, uint32_t owner, uint32_t name,
				       uint64_t variant)
{
	return (struct definition){.kind = kind, .owner = owner, .name = name, .variant = variant};
}

/* A new one has the number 0. */
static struct definition *find(GHashTable *table, struct definition wanted)
{
	struct definition *found = g_hash_table_lookup(table, &wanted);

	if (G_UNLIKELY(!found)) {
		*(found = g_new(struct definition, 1)) = wanted;
		g_hash_table_add(table, found);
	}
	return found;
}

/* Finds a type. If it is new, begins the line that defines it and returns true. */
static bool begin(struct paje_writer *writer, struct definition wanted, uint32_t *type)
{
	struct definition *found = find(writer->numbers, wanted);

	*type = found->number;
	if (G_LIKELY(*type))
		return false;
	*type = found->number = ++writer->defined;
	weft_paje_begin(writer, wanted.kind);
	paje_add_type(writer, PAJE_ALIAS, *type);
	paje_add_type(writer, PAJE_TYPE, wanted.owner);
	return true;
}

static void end_type(struct paje_writer *writer, weft_text name, const char *fallback)
{
	name = name == WEFT_NONE ? 0 : name;
	/* pj_dump keeps the name 0 for the root. */
	if (name && strcmp(weft_archive_text(writer->archive, name), "0") != 0) {
		weft_paje_add_text(writer, PAJE_NAME, name);
	} else {
		weft_paje_add_string(writer, PAJE_NAME, fallback);
		weft_paje_add_text(writer, PAJE_LABEL, name);
	}
	weft_paje_end_definition(writer);
}

static uint32_t plain_type(struct paje_writer *writer, struct definition wanted,
			   const char *fallback)
{
	uint32_t type;

	if (begin(writer, wanted, &type))
		end_type(writer, wanted.name, fallback);
	return type;
}

uint32_t weft_paje_event_type(struct paje_writer *writer, uint32_t holder, weft_text name,
			      const char *fallback)
{
	return plain_type(writer,
			  definition_of(PAJE_EVENT_TYPE, holder, name, g_str_hash(fallback)),
			  fallback);
}

/* Viewers would draw all that have none alike. */
static void add_some_colour(struct paje_writer *writer, uint32_t colour, const char *name)
{
	if (colour != WEFT_NONE) {
		weft_paje_add_colour(writer, colour);
		return;
	}
	weft_paje_add_colour(writer, (g_str_hash(name) * 2654435761U >> 8 & 0xbfbfbf) + 0x303030);
	paje_add_integer(writer, PAJE_PLAIN, 1);
}

uint32_t weft_paje_variable_type(struct paje_writer *writer, uint32_t holder, uint32_t key)
{
	const struct weft_key *row = &writer->archive->keys[key];
	uint32_t type;

	if (!begin(writer, definition_of(PAJE_VARIABLE_TYPE, holder, key, 0), &type))
		return type;
	add_some_colour(writer, row->colour, weft_archive_text(writer->archive, row->name));
	weft_paje_add_text(writer, PAJE_UNIT, row->unit);
	paje_add_integer(writer, PAJE_VALUE_TYPE, row->value_type);
	end_type(writer, row->name, "Counter");
	return type;
}

uint32_t weft_paje_link_type(struct paje_writer *writer, uint32_t start, uint32_t end,
			     weft_text name)
{
	struct definition wanted =
		definition_of(PAJE_LINK_TYPE, PAJE_ROOT_TYPE, name, (uint64_t)start << 32 | end);
	uint32_t type;

	if (!begin(writer, wanted, &type))
		return type;
	paje_add_type(writer, PAJE_START_CONTAINER_TYPE, start);
	paje_add_type(writer, PAJE_END_CONTAINER_TYPE, end);
	end_type(writer, name, "Message");
	return type;
}

static void begin_value(struct paje_writer *writer, uint32_t type, weft_text name)
{
	weft_paje_begin(writer, PAJE_ENTITY_VALUE);
	g_string_append_printf(paje_add(writer, PAJE_ALIAS), "%s%u", writer->value_prefix->str,
			       ++writer->defined);
	paje_add_type(writer, PAJE_TYPE, type);
	weft_paje_add_text(writer, PAJE_NAME, name);
}

void weft_paje_begin_note(struct paje_writer *writer, enum paje_note note, weft_text name)
{
	begin_value(
		writer,
		plain_type(writer, definition_of(PAJE_STATE_TYPE, PAJE_ROOT_TYPE, 0, 0), "Weft"),
		name);
	paje_add_integer(writer, PAJE_NOTE, note);
}

/* ViTE complains of values that are defined for events and links, so those go by their names. */
static GString *define_value(struct paje_writer *writer, uint32_t type,
			     const struct weft_region *region, bool is_state)
{
	const char *name = weft_archive_text(writer->archive, region->name);
	GString *word = g_string_new(NULL);

	if (is_state) {
		begin_value(writer, type, region->name);
		add_some_colour(writer, region->colour, name);
		g_string_printf(word, "%s%u", writer->value_prefix->str, writer->defined);
	} else {
		weft_paje_begin_note(writer, PAJE_NOTE_VALUE, region->name);
		paje_add_type(writer, PAJE_LABEL, type);
		weft_paje_add_colour(writer, region->colour);
		weft_paje_quote(word, name);
	}
	weft_paje_add_text(writer, PAJE_REGION_TYPE, region->type);
	paje_add_index(writer, PAJE_PARADIGM, region->paradigm);
	weft_paje_end_definition(writer);
	return word;
}

const GString *weft_paje_value(struct paje_writer *writer, uint32_t type, uint32_t region,
			       bool is_state)
{
	static const struct weft_region blank = {.paradigm = WEFT_NONE, .colour = WEFT_NONE};
	struct definition *value =
		find(writer->numbers, definition_of(PAJE_ENTITY_VALUE, type, region, 0));

	if (G_UNLIKELY(!value->word))
		value->word = define_value(
			writer, type,
			region == WEFT_NONE ? &blank : &writer->archive->regions[region], is_state);
	return value->word;
}

/* pj_dump's rows tell containers by their own names alone, and every rank has a "thread 0". */
static void add_location_name(struct paje_writer *writer, const struct weft_location *location)
{
	const struct weft_archive *archive = writer->archive;
	const char *name = weft_archive_text(archive, location->name);
	const char *process =
		location->kind == WEFT_LOCATION_THREAD && location->parent != WEFT_NONE
			? weft_archive_text(archive, archive->locations[location->parent].name)
			: "";

	if (g_str_has_prefix(name, process)) {
		weft_paje_add_text(writer, PAJE_NAME, location->name);
		return;
	}

	g_autofree char *whole = g_strconcat(process, " ", name, NULL);

	weft_paje_add_string(writer, PAJE_NAME, whole);
	weft_paje_add_text(writer, PAJE_LABEL, location->name);
}

static void create_container(struct paje_writer *writer, uint32_t index, const GArray *tracks)
{
	const struct weft_location *location = &writer->archive->locations[index];

	weft_paje_begin(writer, PAJE_CREATE);
	weft_paje_add_time(writer, PAJE_TIME, location->start);
	paje_add_container(writer, PAJE_ALIAS, index);
	paje_add_type(writer, PAJE_TYPE, writer->location_types[index]);
	paje_add_container(writer, PAJE_CONTAINER, location->parent);
	add_location_name(writer, location);
	paje_add_integer(writer, PAJE_LOCATION_KIND, location->kind);
	paje_add_index(writer, PAJE_JOB, location->job);
	paje_add_index(writer, PAJE_RANK, location->rank);
	paje_add_index(writer, PAJE_THREAD, location->thread);
	if (tracks)
		paje_add(writer, PAJE_TRACKS);
	for (guint i = 0; tracks && i < tracks->len; i++) {
		weft_encode_literal(writer->values, i ? ",t" : "t");
		weft_encode_integer(writer->values, g_array_index(tracks, uint32_t, i));
	}
	weft_paje_end_definition(writer);
}

/* Tracks of one location that share a name need a type each. */
static void declare_track(struct paje_writer *writer, uint32_t index, GArray **tracks,
			  GHashTable *namesakes)
{
	const struct weft_track *track = &writer->archive->tracks[index];
	struct definition wanted = definition_of(PAJE_STATE_TYPE, track->location, track->name, 0);
	struct definition *earlier = find(namesakes, wanted);

	wanted.owner = writer->location_types[track->location];
	wanted.variant = earlier->number++;
	writer->track_types[index] = plain_type(writer, wanted, "State");
	if (!tracks[track->location])
		tracks[track->location] = g_array_new(FALSE, FALSE, sizeof(uint32_t));
	g_array_append_val(tracks[track->location], writer->track_types[index]);
}

/* All containers come first, whatever their times, since viewers list them in the file's order. */
void weft_paje_declare_locations(struct paje_writer *writer)
{
	const struct weft_archive *archive = writer->archive;
	uint32_t count = archive->counts[WEFT_LOCATIONS];
	g_autofree GArray **tracks = g_new0(GArray *, count);
	g_autoptr(GHashTable) namesakes = weft_paje_numbers_new();

	for (uint32_t i = 0; i < count; i++) {
		uint32_t parent = archive->locations[i].parent;
		uint32_t owner =
			parent == WEFT_NONE ? PAJE_ROOT_TYPE : writer->location_types[parent];

		writer->location_types[i] = plain_type(
			writer,
			definition_of(PAJE_CONTAINER_TYPE, owner, archive->locations[i].type, 0),
			"Container");
	}
	for (uint32_t i = 0; i < archive->counts[WEFT_TRACKS]; i++)
		declare_track(writer, i, tracks, namesakes);
	for (uint32_t i = 0; i < count; i++) {
		create_container(writer, i, tracks[i]);
		g_clear_pointer(&tracks[i], g_array_unref);
	}
}
