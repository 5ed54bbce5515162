/* Reads the "weft" list, which has the definitions of a trace that Weft wrote. */
#include "formats/chrome/layouts.h"
#include "formats/chrome/reader.h"

union row {
	weft_text warning;
	struct weft_overview overview;
	struct weft_location location;
	struct weft_track track;
	struct weft_region region;
	struct weft_module module;
	struct weft_site site;
	struct weft_key key;
	struct weft_communicator communicator;
	struct weft_member_range members;
};

static bool is_allowed(struct weft_builder *builder, const struct weft_chrome_column *column,
		       int64_t value)
{
	switch (column->spelling) {
	case WEFT_CHROME_AS_TIME:
		return value >= -WEFT_FURTHEST_TIME && value <= WEFT_FURTHEST_TIME;
	case WEFT_CHROME_AS_COUNT:
		return column->limit ? value >= 0 && value < column->limit
				     : value == (int32_t)value;
	case WEFT_CHROME_AS_INDEX:
	case WEFT_CHROME_AS_OPTION:
		return value >= -(column->spelling == WEFT_CHROME_AS_OPTION) &&
		       value < weft_builder_count(builder, column->limit);
	default:
		return true;
	}
}

static bool read_row(struct weft_builder *builder, const struct weft_chrome_event *event,
		     const struct weft_chrome_layout *layout, union row *row, GError **error)
{
	for (const struct weft_chrome_column *column = layout->columns; column->name; column++) {
		const char *text = weft_chrome_argument(event, column->name);
		int64_t value = 0;

		if (column->spelling == WEFT_CHROME_AS_TEXT)
			value = weft_builder_text(builder, text);
		else if (!text || !weft_chrome_parse_integer(text, &value) ||
			 !is_allowed(builder, column, value))
			return weft_fail(error, "the definition of a %s has no valid \"%s\"",
					 layout->name, column->name);
		if (weft_chrome_is_wide(column))
			G_STRUCT_MEMBER(int64_t, row, column->offset) = value;
		else
			G_STRUCT_MEMBER(uint32_t, row, column->offset) = (uint32_t)value;
	}
	return true;
}

static void define_location(struct weft_chrome_reader *reader,
			    const struct weft_chrome_event *event, struct weft_location *row)
{
	row->end = MAX(row->start, row->end);
	weft_chrome_actor_define(&reader->actors, event,
				 weft_builder_add(reader->builder, WEFT_LOCATIONS, row));
}

static void define_track(struct weft_chrome_reader *reader, const struct weft_chrome_event *event,
			 const struct weft_track *row)
{
	struct weft_chrome_actor *actor = g_ptr_array_index(reader->actors.homes, row->location);

	if (actor->track != WEFT_NONE)
		actor = weft_chrome_actor_define(&reader->actors, event, row->location);
	actor->defined_spans = row->spans;
	actor->track = weft_builder_add(
		reader->builder, WEFT_TRACKS,
		&(struct weft_track){.location = row->location, .name = row->name});
}

static bool define_members(struct weft_chrome_reader *reader, const struct weft_member_range *row,
			   GError **error)
{
	int64_t locations = reader->actors.homes->len;
	int64_t last = row->location + ((int64_t)row->count - 1) * row->stride;
	struct weft_communicator communicator;

	weft_builder_get(reader->builder, WEFT_COMMUNICATORS, row->communicator, &communicator);
	if (row->count == 0 || row->count > locations || last < 0 || last >= locations ||
	    (uint64_t)row->rank + row->count > communicator.sizes[row->side])
		return weft_fail(error, "these members of a communicator do not exist");
	weft_builder_add(reader->builder, WEFT_MEMBER_RANGES, row);
	return true;
}

static bool define(struct weft_chrome_reader *reader, const struct weft_chrome_event *event,
		   enum weft_table table, union row *row, GError **error)
{
	struct weft_builder *builder = reader->builder;
	const char *label = weft_chrome_field(event, WEFT_CHROME_ID);

	switch (table) {
	case WEFT_OVERVIEW:
		row->overview.format = reader->import->facts.format;
		reader->import->facts = row->overview;
		break;
	case WEFT_WARNINGS:
		weft_builder_intern(builder, table, row);
		break;
	case WEFT_LOCATIONS:
		define_location(reader, event, &row->location);
		break;
	case WEFT_TRACKS:
		define_track(reader, event, &row->track);
		break;
	case WEFT_REGIONS:
		weft_chrome_define_region(&reader->names, weft_chrome_argument(event, "name"),
					  weft_chrome_argument(event, "type"),
					  weft_builder_intern(builder, table, row));
		break;
	case WEFT_SITES:
		weft_chrome_define_site(&reader->names, label,
					weft_builder_add(builder, table, row));
		break;
	case WEFT_KEYS:
		weft_chrome_define_key(&reader->names, label, &row->key);
		break;
	case WEFT_MEMBER_RANGES:
		return define_members(reader, &row->members, error);
	default:
		reader->communicators += table == WEFT_COMMUNICATORS;
		weft_builder_add(builder, table, row);
	}
	return reader->actors.all->len <= WEFT_MOST_LOCATIONS ||
	       weft_fail(error, "there are more than %d locations and tracks", WEFT_MOST_LOCATIONS);
}

bool weft_chrome_take_definition(void *context, const struct weft_chrome_event *event,
				 GError **error)
{
	struct weft_chrome_reader *reader = context;
	const char *kind = weft_chrome_field(event, WEFT_CHROME_WEFT);
	union row row;

	memset(&row, 0, sizeof row);
	for (enum weft_table table = 0; table < WEFT_DEFINITION_TABLES; table++)
		if (g_strcmp0(weft_chrome_layouts[table].name, kind) == 0)
			return read_row(reader->builder, event, &weft_chrome_layouts[table], &row,
					error) &&
			       define(reader, event, table, &row, error);
	reader->notes[WEFT_CHROME_METADATA]++;
	return true;
}
