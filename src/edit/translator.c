#include "edit/translator.h"

void weft_translator_init(struct weft_translator *translator, const struct weft_archive *archive,
			  struct weft_builder *builder, const GArray *locations)
{
	*translator = (struct weft_translator){
		.archive = archive, .builder = builder, .locations = locations};
	for (int table = 0; table < WEFT_DEFINITION_TABLES; table++)
		translator->known[table] = g_new0(uint32_t, archive->counts[table]);
}

void weft_translator_clear(struct weft_translator *translator)
{
	for (int table = 0; table < WEFT_DEFINITION_TABLES; table++)
		g_free(translator->known[table]);
}

static void carry(struct weft_translator *translator, enum weft_table table, uint32_t *index)
{
	*index = weft_translate(translator, table, *index);
}

static void join(struct weft_translator *translator, uint32_t communicator,
		 const struct weft_member_range *range, int64_t position)
{
	uint32_t location = weft_translate(translator, WEFT_LOCATIONS,
					   range->location + (uint32_t)(position * range->stride));

	if (location != WEFT_NONE)
		weft_builder_join(translator->builder, communicator, range->side,
				  range->rank + (uint32_t)position, location);
}

/* By whichever are fewer, so that splitting by rank does not grow with ranks squared. */
static void join_range(struct weft_translator *translator, uint32_t communicator,
		       const struct weft_member_range *range)
{
	const GArray *locations = translator->locations;
	bool by_location = range->stride != 0 && locations->len < range->count;

	for (uint32_t i = 0; !by_location && i < range->count; i++)
		join(translator, communicator, range, i);
	for (guint i = 0; by_location && i < locations->len; i++) {
		int64_t offset = (int64_t)g_array_index(locations, uint32_t, i) - range->location;

		if (offset % range->stride == 0 && offset / range->stride >= 0 &&
		    offset / range->stride < range->count)
			join(translator, communicator, range, offset / range->stride);
	}
}

static uint32_t add_communicator(struct weft_translator *translator, uint32_t index)
{
	const struct weft_archive *archive = translator->archive;
	struct weft_communicator row = archive->communicators[index];
	uint32_t low = 0, high = archive->counts[WEFT_MEMBER_RANGES];

	carry(translator, WEFT_STRINGS, &row.name);
	/* A parent that has not been needed so far is not named. */
	row.parent = row.parent == WEFT_NONE
			     ? WEFT_NONE
			     : translator->known[WEFT_COMMUNICATORS][row.parent] - 1;

	uint32_t added = weft_builder_add(translator->builder, WEFT_COMMUNICATORS, &row);

	while (low < high) {
		uint32_t middle = low + (high - low) / 2;

		if (archive->member_ranges[middle].communicator < index)
			low = middle + 1;
		else
			high = middle;
	}
	for (; low < archive->counts[WEFT_MEMBER_RANGES] &&
	       archive->member_ranges[low].communicator == index;
	     low++)
		join_range(translator, added, &archive->member_ranges[low]);
	return added;
}

static uint32_t add(struct weft_translator *translator, enum weft_table table, uint32_t index)
{
	const struct weft_archive *archive = translator->archive;
	union {
		struct weft_region region;
		struct weft_module module;
		struct weft_site site;
		struct weft_place place;
		struct weft_key key;
	} row;

	switch (table) {
	case WEFT_STRINGS:
		return weft_builder_text(translator->builder, weft_archive_text(archive, index));
	case WEFT_COMMUNICATORS:
		return add_communicator(translator, index);
	case WEFT_REGIONS:
		row.region = archive->regions[index];
		carry(translator, WEFT_STRINGS, &row.region.name);
		carry(translator, WEFT_STRINGS, &row.region.type);
		break;
	case WEFT_MODULES:
		row.module = archive->modules[index];
		carry(translator, WEFT_STRINGS, &row.module.path);
		carry(translator, WEFT_STRINGS, &row.module.build_id);
		break;
	case WEFT_SITES:
		row.site = archive->sites[index];
		carry(translator, WEFT_MODULES, &row.site.module);
		carry(translator, WEFT_STRINGS, &row.site.function);
		carry(translator, WEFT_STRINGS, &row.site.file);
		break;
	case WEFT_PLACES:
		row.place = archive->places[index];
		carry(translator, WEFT_REGIONS, &row.place.region);
		carry(translator, WEFT_SITES, &row.place.site);
		break;
	default:
		row.key = archive->keys[index];
		carry(translator, WEFT_STRINGS, &row.key.name);
		carry(translator, WEFT_STRINGS, &row.key.unit);
	}
	return weft_builder_intern(translator->builder, table, &row);
}

uint32_t weft_translate_anew(struct weft_translator *translator, enum weft_table table,
			     uint32_t index)
{
	uint32_t added = add(translator, table, index);

	translator->known[table][index] = added + 1;
	return added;
}

union weft_value weft_translate_value(struct weft_translator *translator, uint32_t key,
				      union weft_value value)
{
	uint32_t type = translator->archive->keys[key].value_type;
	uint32_t communicator = (uint64_t)value.integer >> 32;

	if (type == WEFT_VALUE_TEXT)
		value.integer = weft_translate(translator, WEFT_STRINGS, value.integer);
	if (type == WEFT_VALUE_MEMBER &&
	    communicator < translator->archive->counts[WEFT_COMMUNICATORS])
		value.integer = (int64_t)((uint64_t)weft_translate(translator, WEFT_COMMUNICATORS,
								   communicator)
						  << 32 |
					  (uint32_t)value.integer);
	return value;
}
